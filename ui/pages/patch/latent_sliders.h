#pragma once

#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <span>

#include "core/models/description.h"

namespace patchscope {

/// A few sliders on one block of latents. The number beside each says which latent it moves.
class LatentSliders : public QWidget {
  Q_OBJECT

 public:
  explicit LatentSliders(LatentBlock block);

  /// Shows a whole code (F). With `reassign`, the sliders go to the latents that stand out most.
  void show_code(std::span<const float> code, bool reassign);
  /// The latents that have a slider, counted within the block.
  std::vector<int> latents() const;

 signals:
  /// `column` counts within the whole code.
  void moved(int column, float value);
  void reassigned();

 private:
  struct Row {
    QSpinBox* latent;
    QSlider* slider;
    QLabel* value;
  };

  /// The scale on which a slider is linear, and the way back.
  double straightened(double value) const;
  double value_at(int position) const;
  void show_row(const Row& row);

  LatentBlock block_;
  std::vector<Row> rows_;
  std::vector<float> values_;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace patchscope
