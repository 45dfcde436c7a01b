#include "ui/pages/explore/role_choice.h"

namespace patchscope {

RoleChoice& RoleChoice::of(Workspace& workspace) {
  auto* choice = workspace.findChild<RoleChoice*>(QString(), Qt::FindDirectChildrenOnly);
  return choice ? *choice : *new RoleChoice(&workspace);
}

void RoleChoice::choose(BankRole role) {
  role_ = role;
  emit changed();
}

}  // namespace patchscope

#include "moc_role_choice.cpp"
