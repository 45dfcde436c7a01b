#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/state/workspace.h"

namespace patchscope {

/// A view of the current run: a tab, a side panel or the inspector. Its hooks are called only while
/// it is visible and the current run has a model, and it catches up when it is shown again. They
/// must take a few milliseconds at most: give anything slower to a Job.
///
/// Add a tab with one line in ui/window/page_list.cpp.
class Page : public QWidget {
  Q_OBJECT

 public:
  /// `purpose` is a plain sentence on what the page shows. The window puts it above the page.
  Page(Workspace& workspace, QString title, QString purpose = {});

  const QString& title() const { return title_; }
  const QString& purpose() const { return purpose_; }
  /// Whether the tab is offered for this run, which has a model.
  virtual bool applies(const Document& /*document*/) const { return true; }
  /// Whether its tiles follow the DisplayChoice of contrast, which the window then offers.
  virtual bool follows_contrast() const { return false; }

 protected:
  Workspace& workspace() const { return workspace_; }
  const Selection& selection() const { return workspace_.selection(); }

  /// Whether there is a current run with a model, as the calls below require. That is always so in
  /// the hooks and while the user can reach the page; check it in a timer or a Job's `done`.
  bool ready() const;
  Document& document() const { return *workspace_.current(); }
  const Run& run() const { return document().run(); }
  /// The model at the moment that is shown, which is not always run().model().
  const ModelPtr& model() const { return document().shown()->model; }

  /// Another run, or a new model, perhaps of another kind and size: cancel jobs and drop caches.
  /// refresh() and show_selection() follow.
  virtual void restart() {}
  /// The document changed: its snapshot, its curves, its settings or its state.
  virtual void refresh() = 0;
  virtual void show_selection() {}

  /// Has refresh() called soon, as after a change of one of the page's own controls.
  void request_refresh();

  void showEvent(QShowEvent* event) override;

 private:
  void catch_up();

  Workspace& workspace_;
  QString title_;
  QString purpose_;
  QTimer pending_;
  int generation_ = 0;
  bool stale_ = true;
  bool selection_stale_ = true;
};

}  // namespace patchscope
