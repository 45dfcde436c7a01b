#pragma once

#include <optional>

#include "ui/state/workspace.h"

namespace patchscope {

/// Whether the exploring pages show vectors as basis functions or as filters. They share one
/// choice, so that the inspector enlarges the very picture that was clicked.
class RoleChoice : public QObject {
  Q_OBJECT

 public:
  static RoleChoice& of(Workspace& workspace);

  /// Nothing until the user chooses: each bank then has its own role.
  std::optional<BankRole> role() const { return role_; }
  void choose(BankRole role);

 signals:
  void changed();

 private:
  explicit RoleChoice(QObject* parent) : QObject(parent) {}

  std::optional<BankRole> role_;
};

}  // namespace patchscope
