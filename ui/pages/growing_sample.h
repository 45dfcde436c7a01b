#pragma once

#include "core/models/image_model.h"
#include "ui/figures/scene.h"
#include "ui/pages/figure_view.h"
#include "ui/state/job.h"
#include "ui/widgets/card.h"

namespace patchscope {

/// A large sample of a model of whole images. It is one Markov chain that goes on under each new
/// model, so the picture grows into the texture while the model learns, and does not flicker.
class GrowingSample : public Card {
 public:
  explicit GrowingSample(const QString& name);

  /// Goes on under the scene's model, in a part of the time if that is `training`.
  void follow(Scene scene, bool training);
  /// Stops, and forgets the chain and the model.
  void reset();

 private:
  struct Growth;

  void showEvent(QShowEvent* event) override;
  void begin_anew();
  void grow();

  FigureView* view_;
  Job job_;
  std::optional<Scene> scene_;
  std::shared_ptr<const ImageChain> chain_;
  std::uint64_t seed_ = 0;
  int steps_left_ = 0;  ///< Until the chain has had its full length under the present model.
};

}  // namespace patchscope
