#pragma once

#include <QPointer>
#include <deque>

#include "ui/state/workspace.h"

namespace patchscope {

struct QueuedRun {
  std::string name;
  Settings settings;
  Budget budget;
};

inline constexpr int kMostQueuedRuns = 32;

/// A run for each value of `key` and each of `seeds` seeds, which count up from the one in `base`.
/// With no values, only the seed varies. Throws InputError for a bad value, or too many runs.
std::vector<QueuedRun> variations(const Settings& base, const std::string& key,
                                  const std::vector<std::string>& values, int seeds,
                                  const Budget& budget);

/// Opens runs and trains them one after another. A run that fails or is closed lets the next begin,
/// and one that is paused holds the queue.
class RunQueue : public QObject {
  Q_OBJECT

 public:
  explicit RunQueue(Workspace& workspace) : workspace_(workspace) {}

  /// They train on the same files as `source`, and share its patches where the settings allow.
  void add(const std::vector<QueuedRun>& runs, Document& source);
  /// Drops the runs that have not begun.
  void clear();

  int waiting() const { return static_cast<int>(waiting_.size()); }
  Document* active() const { return active_; }

 signals:
  void changed();
  /// The last run has ended.
  void drained();
  void problem(const QString& message);

 private:
  struct Entry {
    QueuedRun run;
    DataPaths paths;
    QPointer<Document> source;
  };

  std::unique_ptr<Document> open(const Entry& entry) const;
  void start_next();

  Workspace& workspace_;
  std::deque<Entry> waiting_;
  QPointer<Document> active_;
};

}  // namespace patchscope
