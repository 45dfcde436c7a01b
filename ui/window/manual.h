#pragma once

#include <QDialog>
#include <QTextBrowser>

class QListWidget;

namespace patchscope {

/// The pages of docs/, which are compiled in, beside a list of them.
class Manual : public QDialog {
 public:
  /// Shows a part, such as "exploring.md#groups", in the window's one manual.
  static void show_part(QWidget& window, const QString& part);

 private:
  explicit Manual(QWidget& window);

  void list_pages();
  void follow_link(const QUrl& link);

  QListWidget* contents_;
  QTextBrowser* browser_;
};

}  // namespace patchscope
