#include "ui/window/page_list.h"

#include <QHash>

#include "ui/pages/apply/apply_page.h"
#include "ui/pages/compare/compare_page.h"
#include "ui/pages/data/data_page.h"
#include "ui/pages/filters/filters_page.h"
#include "ui/pages/groups/groups_page.h"
#include "ui/pages/inspector/inspector.h"
#include "ui/pages/model_page.h"
#include "ui/pages/overview_page.h"
#include "ui/pages/patch/patch_page.h"
#include "ui/pages/recovery_page.h"
#include "ui/pages/samples_page.h"

namespace patchscope {

std::vector<Page*> make_pages(Workspace& workspace) {
  return {
      new OverviewPage(workspace), new ModelPage(workspace),   new FiltersPage(workspace),
      new GroupsPage(workspace),   new PatchPage(workspace),   new SamplesPage(workspace),
      new DataPage(workspace),     new ComparePage(workspace), new ApplyPage(workspace),
      new RecoveryPage(workspace),
  };
}

QString manual_part(const QString& title) {
  static const QHash<QString, QString> kParts{{"Overview", "tour.md#watch-it-learn"},
                                              {"Model", "exploring.md#model"},
                                              {"Filters", "exploring.md#filters"},
                                              {"Groups", "exploring.md#groups"},
                                              {"Patch", "exploring.md#patch"},
                                              {"Samples", "tour.md#inspect-the-model"},
                                              {"Data", "data.md"},
                                              {"Compare", "comparing.md"},
                                              {"Apply", "apply.md"},
                                              {"Recovery", "bilinear.md#recovery"}};
  return kParts.value(title, "tour.md");
}

Page* make_inspector(Workspace& workspace) { return new Inspector(workspace); }

}  // namespace patchscope
