#pragma once

#include "ui/figures/scene.h"
#include "ui/state/workspace.h"

namespace patchscope {

/// How the pages draw tiles. They share one choice, so that the inspector enlarges the very picture
/// that was clicked, and an export starts as the screen looks.
class DisplayChoice : public QObject {
  Q_OBJECT

 public:
  static DisplayChoice& of(Workspace& workspace);

  /// Nothing until the user chooses: each bank then has its own role.
  std::optional<BankRole> role() const { return role_; }
  void choose_role(BankRole role);
  void choose_contrast(Contrast contrast);

 signals:
  void changed();

 private:
  explicit DisplayChoice(QObject* parent) : QObject(parent) {}
  friend Scene shown_scene(Workspace& workspace);

  std::optional<BankRole> role_;
  Contrast contrast_ = Contrast::per_tile;
};

/// The current run, which has a model, at the moment shown and with these choices.
Scene shown_scene(Workspace& workspace);

}  // namespace patchscope
