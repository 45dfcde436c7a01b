#pragma once

#include "core/run/run.h"
#include "ui/figures/mosaic.h"

namespace patchscope {

/// What the user may choose about a view. A view reads those that concern it.
struct ViewOptions {
  std::vector<int> groups;  ///< If empty, the view picks. A view of one group takes the first.
  int patch = -1;  ///< Counts the held-out patches, then the others. At -1, the view picks.
  int filter = 0;
  int count = 0;  ///< Of samples, patches or groups. At 0, the view's own number.
  std::uint64_t seed = 0;
  std::optional<BankRole> role;        ///< Basis or filter view. By default, the bank's own.
  std::optional<Contrast> contrast;    ///< By default, the view's own.
  bool equal_contrast = false;         ///< For groups: weight bars in place of weighted tiles.
  Encoding encoding = Encoding::mean;  ///< For the latents of a patch.

  static constexpr int kMostCount = 10'000;

  bool operator==(const ViewOptions&) const = default;
};

/// All that a view is drawn from. It is a value, so a side job can take a copy.
struct Scene {
  Run run;
  SnapshotPtr snapshot;  ///< The moment shown. Null stands for run.latest.
  ViewOptions options;
  std::vector<Run> others;  ///< More runs, for the views that set models side by side.

  const Snapshot& moment() const { return snapshot ? *snapshot : *run.latest; }
  const Model& model() const { return *moment().model; }
};

}  // namespace patchscope
