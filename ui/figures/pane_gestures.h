#pragma once

#include "ui/figures/pane.h"

// What the pointer's gestures do to a pane. One that begins on an axis of a plot moves that axis
// alone.

namespace patchscope {

/// The content under `anchor` stays where it is.
void zoom_about(Pane& pane, const QPointF& anchor, double factor);
/// For a drag that began at `from`.
void pan(Pane& pane, const QPointF& from, const QPointF& moved);
/// The part of the zoom area that a drag marks.
QRectF dragged_box(const Pane& pane, const QPointF& from, const QPointF& to);
/// Shows the whole box. A tiny one is taken for a slip of the hand.
void zoom_to_box(Pane& pane, const QRectF& box);

}  // namespace patchscope
