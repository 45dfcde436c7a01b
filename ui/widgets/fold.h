#pragma once

#include <QToolButton>
#include <QWidget>

namespace patchscope {

/// A heading that shows or hides the content below it.
class Fold : public QWidget {
 public:
  /// A minor fold is a quiet "More" inside a panel.
  enum class Rank { major, minor };

  Fold(const QString& title, QWidget* content, Rank rank = Rank::major);

  /// Opens as it was last left, and stores each change under `key`.
  void remember(const QString& key);

 private:
  QToolButton* heading_;
};

}  // namespace patchscope
