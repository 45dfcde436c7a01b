#pragma once

#include <QSlider>
#include <vector>

#include "core/run/run.h"

namespace patchscope {

/// A slider with one position for each moment of a run. Moments lie closer together early on, so it
/// labels some with their iterations. It marks each live change, and a tooltip describes it.
class HistorySlider : public QSlider {
 public:
  HistorySlider();

  /// `iterations` has an entry for each position, rising.
  void set_timeline(std::vector<std::int64_t> iterations, const std::vector<Change>& changes);
  /// What the tooltip at this point of the slider says of changes. Empty if no mark is near.
  QString changes_at(int x) const;
  /// Where an iteration lies, between the moments on either side of it.
  double x_of(std::int64_t iteration) const;

  QSize sizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  QFont label_font() const;
  void paint_ticks(QPainter& painter) const;

  std::vector<std::int64_t> iterations_;
  std::vector<Change> changes_;
};

}  // namespace patchscope
