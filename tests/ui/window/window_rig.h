#pragma once

#include <QMessageBox>
#include <QTemporaryDir>
#include <functional>

#include "ui/window/main_window.h"

namespace patchscope::test {

/// The real window, with a home folder of its own and a few small images to train on.
class WindowRig {
 public:
  WindowRig();
  ~WindowRig();
  WindowRig(const WindowRig&) = delete;
  WindowRig& operator=(const WindowRig&) = delete;

  std::filesystem::path path(const std::string& name) const;
  Workspace& workspace() { return *workspace_; }
  MainWindow& window() { return *window_; }
  Document& document() { return *workspace_->current(); }
  /// As a new start of the program would: the home folder stays.
  void relaunch();

  /// Drops files on the window.
  void drop(const PathList& paths);
  /// Drops the images with settings for a tiny model, and pauses it after some steps.
  bool train_tiny_model(const std::string& kind = "bilinear");
  /// Through Save As and its dialog.
  bool save_as(const std::string& name);

  /// The action or the visible widget with this object name, which must exist.
  QAction& action(const char* name);
  template <typename Widget>
  Widget& widget(const QString& name) {
    for (Widget* found : window_->findChildren<Widget*>(name)) {
      if (found->isVisible()) return *found;
    }
    qFatal("No widget %s is visible.", qPrintable(name));
  }
  /// All that the visible notices say.
  QString notices() const;
  /// Clicks the visible button with this text, if there is one.
  bool press(const QString& text);
  void type(const QString& key, const QString& text);
  void choose(const QString& key, const QString& choice);

  /// These answer the dialogs that open next, in turn.
  void answer(QMessageBox::StandardButton button);
  void answer_with_file(const std::filesystem::path& file);
  bool all_answered() const { return answers_.empty(); }

 private:
  void quit();

  QTemporaryDir home_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<MainWindow> window_;
  std::vector<std::function<void(QWidget*)>> answers_;
  QTimer answering_;
};

/// Runs the event loop until `condition` holds, and says whether it came to.
bool eventually(const std::function<bool()>& condition);

}  // namespace patchscope::test
