#include "ui/pages/explore/star_button.h"

#include <algorithm>

#include "ui/figures/views/group_choice.h"
#include "ui/widgets/labels.h"

namespace patchscope {

StarButton::StarButton(Workspace& workspace) : QPushButton(tr("☆ Star")), workspace_(workspace) {
  setObjectName("star");
  setCheckable(true);
  setToolTip(tooltip(tr(
      "Starred groups show together in a photograph, and an exported figure starts with them.")));
  connect(this, &QPushButton::clicked, this, [this](bool starred) {
    Document& document = *workspace_.current();
    if (grouping_id_.empty()) return;
    document.store(kStarsExtra, with_star(document.run(), grouping_id_, group_, starred));
  });
}

void StarButton::show_group(const Grouping& grouping, int group) {
  grouping_id_ = grouping.id;
  group_ = group;
  setChecked(std::ranges::count(starred_groups(workspace_.current()->run(), grouping), group) > 0);
  setText(isChecked() ? tr("★ Starred") : tr("☆ Star"));
}

}  // namespace patchscope
