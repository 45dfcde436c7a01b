#include "ui/pages/compare/run_queue.h"

#include <fmt/format.h>

#include "core/config/schema.h"

namespace patchscope {

std::vector<QueuedRun> variations(const Settings& base, const std::string& key,
                                  const std::vector<std::string>& values, int seeds,
                                  const Budget& budget) {
  if (std::max<std::size_t>(values.size(), 1) * seeds > kMostQueuedRuns) {
    throw InputError(fmt::format("Queue at most {} runs at a time.", kMostQueuedRuns));
  }
  std::vector<QueuedRun> settings;
  for (const std::string& value : values) {
    const bool speaks_for_itself = key == "model.kind" || key == "model.prior";
    const std::string name = speaks_for_itself ? "" : key.substr(key.find('.') + 1) + " ";
    settings.push_back({name + value, with_value(base, key, value), budget});
  }
  if (values.empty()) settings.push_back({base.text("model.kind"), base, budget});
  if (seeds == 1) return settings;

  std::vector<QueuedRun> runs;
  for (const QueuedRun& run : settings) {
    for (int i = 0; i < seeds; ++i) {
      const std::int64_t seed = run.settings.integer("train.seed") + i;
      runs.push_back({fmt::format("{}, seed {}", run.name, seed),
                      with_value(run.settings, "train.seed", seed), budget});
    }
  }
  return runs;
}

void RunQueue::add(const std::vector<QueuedRun>& runs, Document& source) {
  for (const QueuedRun& run : runs) waiting_.push_back({run, source.run().data, &source});
  if (!active_) start_next();
  emit changed();
}

void RunQueue::clear() {
  waiting_.clear();
  emit changed();
}

std::unique_ptr<Document> RunQueue::open(const Entry& entry) const {
  const Document* source = entry.source;
  if (source && source->data_paths() == entry.paths)
    return std::make_unique<Document>(source->sibling(entry.run.settings));
  return std::make_unique<Document>(entry.run.settings, entry.paths);
}

void RunQueue::start_next() {
  if (active_) active_->disconnect(this);
  active_ = nullptr;
  if (waiting_.empty()) {
    emit changed();
    return emit drained();
  }
  const Entry entry = std::move(waiting_.front());
  waiting_.pop_front();
  std::unique_ptr<Document> document = open(entry);
  document->rename(QString::fromStdString(entry.run.name));
  active_ = workspace_.add(std::move(document));

  connect(active_, &Document::finished, this, &RunQueue::start_next);
  connect(active_, &Document::problem, this, [this](const QString& message) {
    emit problem(active_->name() + ": " + message);
    if (!active_->training()) start_next();
  });
  connect(active_->loading(), &Job::cancelled, this, [this, document = active_] {
    if (document && document == active_) start_next();
  });
  // Queued, so that nothing is opened while the workspace itself is being destroyed.
  connect(
      active_, &QObject::destroyed, this,
      [this] {
        if (!active_) start_next();
      },
      Qt::QueuedConnection);
  active_->train(entry.run.budget);
  emit changed();
}

}  // namespace patchscope

#include "moc_run_queue.cpp"
