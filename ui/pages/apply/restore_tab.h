#pragma once

#include <QComboBox>
#include <QElapsedTimer>
#include <QPushButton>

#include "ui/pages/apply/own_form.h"
#include "ui/pages/apply/restore_work.h"
#include "ui/pages/page.h"
#include "ui/pages/patch/pixel_canvas.h"
#include "ui/widgets/card.h"

namespace patchscope {

/// A photograph before and after denoising, or filling in what the user paints out.
class RestoreTab : public Page {
 public:
  explicit RestoreTab(Workspace& workspace);

 private:
  struct Forming;

  void restart() override;
  void refresh() override {}
  void resizeEvent(QResizeEvent* event) override;

  QWidget* make_controls();
  void add_photograph(const std::filesystem::path& file);
  void load_subject();
  void arrange();
  void forget_result();
  void paint_at(const QPoint& pixel, bool erase);
  void move_brush(const QPoint& pixel);
  void show_painting();
  void start_restoring();
  void save();

  QComboBox* photographs_;
  OwnForm* form_;
  QPushButton* clear_;
  QPushButton* restore_;
  QPushButton* save_;
  QLabel* advice_;
  PixelCanvas* before_;
  PixelCanvas* after_;
  Card* before_card_;
  Card* after_card_;
  QBoxLayout* pair_;

  std::vector<std::filesystem::path> files_;
  std::shared_ptr<const Subject> subject_;
  std::shared_ptr<const Restored> restored_;
  std::shared_ptr<Forming> forming_;
  bool whole_images_ = false;  ///< Whether the controls and the files are for a model of those.
  int downscale_ = 0;          ///< Such a model knows its texture at one scale only.
  std::uint64_t answers_ = 0;  ///< How many such a model has given for the present paint.
  QImage painted_;
  QPoint brush_;
  QElapsedTimer since_touch_;
  Job listing_;
  Job loading_;
  Job restoring_;
  Job saving_;
};

}  // namespace patchscope
