#pragma once

#include <QBoxLayout>
#include <QPushButton>
#include <map>

#include "core/analysis/patch/latents.h"
#include "ui/pages/patch/latent_sliders.h"
#include "ui/pages/patch/patch_choice.h"
#include "ui/widgets/labels.h"

namespace patchscope {

/// The patch's latents and its reconstruction, which sliders redraw.
class LatentsTab : public PatchTab {
 public:
  LatentsTab(Workspace& workspace, PatchChoice& choice);

 private:
  struct Encoded {
    Scene scene;
    EncodedPatch patch;
    Matrix reconstruction;
    int serial;
  };
  struct Column {
    LatentBlock block;
    FigureView* plot;
    LatentSliders* sliders;
  };

  void restart() override;
  void outline_changed() override;
  void ask_about_patch() override;
  void receive(Encoded encoded);
  Matrix edited_code() const;
  void show_pictures();
  void show_sliders();
  void show_plots();
  void show_all();

  FigureView* pictures_ = make_view("reconstruction", tr("The patch and its reconstruction"));
  Follower* follower_ = make_patch_follower(tr("Inferring"));
  ElidedLabel* verdict_ = new ElidedLabel;
  QPushButton* undo_ = new QPushButton(tr("Reset Sliders"));
  QVBoxLayout* layout_;
  QWidget* blocks_ = nullptr;
  std::vector<Column> columns_;
  QTimer replot_;  ///< A plot of many latents takes longer than a frame, so it waits for a rest.

  Job decoding_;
  std::optional<Encoded> encoded_;
  std::map<int, float> edits_;  ///< By column of the code. They outlast changes of the model.
};

}  // namespace patchscope
