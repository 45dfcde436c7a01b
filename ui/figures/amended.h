#pragma once

#include "ui/figures/figure.h"

namespace patchscope {

/// The same picture, with other numbers behind it.
FigurePtr with_table(FigurePtr figure, Table table);

/// The user's own text for an exported figure.
struct Rewording {
  QString title;  ///< Above the whole figure. May be empty.
  /// These replace Figure::wording() entry by entry, as far as they go. An empty one leaves it out.
  Wording wording;
};

/// Throws InputError if there are more titles or notes than the figure has.
FigurePtr reworded(const FigurePtr& figure, const Rewording& rewording);

}  // namespace patchscope
