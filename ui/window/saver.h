#pragma once

#include <QPointer>
#include <functional>

#include "ui/state/workspace.h"
#include "ui/widgets/notice.h"

namespace patchscope {

/// Saves runs and settings, and asks before unsaved work is lost.
class Saver : public QObject {
 public:
  Saver(QWidget& window, Notice& notice) : window_(window), notice_(notice) {}

  /// These return false if the user thought better of it.
  bool save(Document& document);
  bool save_as(Document& document);
  /// Runs that have no file yet go into one folder that the user picks, under their own names.
  void save_all(Workspace& workspace);
  void save_settings(const Document& document);

  /// Calls `proceed` once each of the documents is saved or given up, which may be at once, later
  /// or never.
  void guard(std::vector<QPointer<Document>> documents, const std::function<void()>& proceed);

 private:
  enum class Answer { save, discard, discard_all, cancel };

  Answer ask(const Document& document, bool others);

  QWidget& window_;
  Notice& notice_;
};

}  // namespace patchscope
