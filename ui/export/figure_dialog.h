#pragma once

#include <QDialog>

#include "ui/export/export_panel.h"
#include "ui/export/format_fields.h"
#include "ui/figures/catalogue.h"
#include "ui/state/job.h"

namespace patchscope {

class Notice;
class ViewChooser;
class WordingFields;

/// Puts the figure on the clipboard, as an image and as SVG, once it is drawn.
ExportPanel* copy_figure(QWidget& origin, const FigurePtr& figure, PrintFormat format);

/// A preview of a figure as it will be written, beside the choice of its format. It deletes itself
/// when it closes.
class FigureDialog : public QDialog {
  Q_OBJECT

 public:
  enum class Product { figure, animation };

  /// For a figure as a page shows it. `name` suggests the file's.
  FigureDialog(QWidget& parent, FigurePtr figure, const QString& name);
  /// With a choice among the scene's views, which starts on `first` if that is given.
  FigureDialog(QWidget& parent, const Scene& scene, Product product,
               const std::optional<View>& first = {});

  /// With the user's titles and notes. Null while it is being drawn.
  FigurePtr figure() const;
  /// What the Export button does once it has a path: starts to write, and closes the dialog.
  ExportPanel* export_to(const std::filesystem::path& path);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  FigureDialog(QWidget& parent, ViewChooser* chooser, Product product);

  QLayout* make_form();
  QWidget* make_buttons();
  bool is_vector() const;
  void draw_chosen_views();
  void set_figure(FigurePtr figure);
  void show_preview();
  void ask_for_path();

  Product product_;
  ViewChooser* chooser_;  // Null for a given figure.
  FigurePtr figure_;
  QString name_;
  Job job_;
  Job previewing_;
  QTimer preview_soon_;
  WordingFields* wording_;
  QLabel* preview_;
  QLabel* size_;
  Notice* notice_;
  QComboBox* kind_ = nullptr;
  FormatFields* fields_ = nullptr;
  QDoubleSpinBox* rate_ = nullptr;
  std::vector<QWidget*> needs_figure_;
};

}  // namespace patchscope
