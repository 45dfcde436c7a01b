#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <functional>

namespace patchscope {

/// A message in place, with what to do next. It takes no room while it has nothing to say.
class Notice : public QFrame {
 public:
  explicit Notice(QWidget* parent = nullptr);

  /// Each replaces the last message and its buttons.
  void inform(const QString& message);
  void warn(const QString& message);
  /// Adds a button to the present message. Pressing it clears the notice.
  void offer(const QString& label, const std::function<void()>& action);
  void clear();

  /// Empty while there is no message.
  QString text() const { return message_->text(); }

 private:
  void show_message(const QString& message, const char* role);

  QLabel* message_;
  QHBoxLayout* buttons_;
};

}  // namespace patchscope
