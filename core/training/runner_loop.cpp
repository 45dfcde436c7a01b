#include "core/training/runner_loop.h"

#include "core/storage/run_writer.h"

namespace patchscope {
namespace {

double seconds_since(std::chrono::steady_clock::time_point then) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - then).count();
}

}  // namespace

Runner::Loop::Loop(Trainable start, RunnerOptions options)
    : options_(std::move(options)),
      data_(start.data),
      journal_(start.run, options_.side_share > 0),
      kind_(start.run.settings().text("model.kind")) {
  if (options_.side_share > 0) monitor_.emplace(journal_, data_, options_.side_share);
  post([start = std::move(start)](Loop& loop) {
    loop.trainer_ = std::make_unique<Trainer>(start);
    loop.publish();
  });
  thread_ = std::jthread([this](const std::stop_token& shutdown) { work(shutdown); });
}

Runner::Loop::~Loop() {
  post(&Loop::pause);
  thread_.request_stop();
  thread_.join();
  finish_saving();
}

void Runner::Loop::post(Task task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  step_stop_.request_stop();
  posted_.notify_all();
}

std::string Runner::Loop::kind() const {
  const std::lock_guard lock(mutex_);
  return kind_;
}

void Runner::Loop::expect_kind(std::string kind) {
  const std::lock_guard lock(mutex_);
  kind_ = std::move(kind);
}

void Runner::Loop::work(const std::stop_token& shutdown) {
  shutdown_ = shutdown;
  while (const Task task = next_task(shutdown)) {
    std::string failure;
    try {
      task(*this);
      autosave();
    } catch (const Cancelled&) {
      continue;
    } catch (const std::bad_alloc&) {
      failure = "There is not enough memory for this model. Use fewer patches or a smaller size.";
    } catch (const std::exception& error) {
      failure = error.what();
    }
    if (failure.empty()) continue;
    training_ = false;
    journal_.set_training(false);
    journal_.send({Event::Kind::failed, failure});
  }
}

Runner::Loop::Task Runner::Loop::next_task(const std::stop_token& shutdown) {
  std::unique_lock lock(mutex_);
  // A paused run wakes now and then, for its autosave.
  posted_.wait_for(lock, shutdown, std::chrono::seconds(1),
                   [&] { return training_ || !tasks_.empty(); });
  if (!tasks_.empty()) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }
  if (shutdown.stop_requested()) return nullptr;
  if (!training_) return [](Loop& /*loop*/) {};
  if (step_stop_.stop_requested()) step_stop_ = {};
  return [stop = step_stop_.get_token()](Loop& loop) { loop.advance(stop); };
}

void Runner::Loop::train(const Budget& budget) {
  trainer().aim(budget);
  training_ = true;
  journal_.set_training(true);
  publish();
}

void Runner::Loop::pause() {
  training_ = false;
  journal_.set_training(false);
  if (trainer_) publish();
}

void Runner::Loop::single_step(const std::stop_token& stop) {
  pause();
  if (stop.stop_requested()) return;
  trainer().aim({});
  advance(stop);
  publish();
}

void Runner::Loop::advance(const std::stop_token& stop) {
  const std::optional<Divergence> divergence =
      trainer().done() ? std::nullopt : trainer().step(stop);
  if (divergence) {
    journal_.publish_restart(trainer().run(), trainer().budget_spent());
    if (divergence->hopeless) throw Diverged(divergence->message);
    journal_.send({Event::Kind::diverged, divergence->message});
  } else if (trainer().done()) {
    pause();
    journal_.send({Event::Kind::finished});
  } else if (seconds_since(published_) >= options_.snapshot_seconds) {
    publish();
  }
}

void Runner::Loop::change(const std::string& key, const Value& value) {
  trainer().change(key, value);
  publish();
}

void Runner::Loop::restart(const Trainable& start) {
  pause();
  try {
    trainer_ = std::make_unique<Trainer>(start);
  } catch (...) {
    expect_kind(journal_.run().settings().text("model.kind"));
    throw;
  }
  journal_.publish_restart(trainer_->run(), 0);
}

void Runner::Loop::save(const std::shared_ptr<RunWriter>& file, bool announce) {
  if (!trainer_) {
    journal_.send(
        {Event::Kind::save_failed, "The run did not start: nothing to save.", file->path()});
    return;
  }
  auto write = [this, file, announce, run = checkpointed(),
                earlier = std::move(saving_)]() mutable {
    if (earlier.valid()) earlier.get();
    try {
      // Moved out, or the checkpoint would live as long as the future does.
      file->save(Run(std::move(run)));
      if (announce) journal_.send({.kind = Event::Kind::saved, .path = file->path()});
    } catch (const std::exception& error) {
      journal_.send({Event::Kind::save_failed, error.what(), file->path()});
    }
  };
  saving_ = std::async(std::launch::async, std::move(write));
}

void Runner::Loop::finish_saving() {
  if (saving_.valid()) saving_.get();
}

void Runner::Loop::autosave() {
  if (!options_.autosave || !trainer_ || shutdown_.stop_requested()) return;
  if (seconds_since(autosaved_) < options_.autosave_seconds) return;
  if (journal_.edition() == autosaved_edition_) return;
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    return;
  }
  autosaved_ = Clock::now();
  save(options_.autosave, false);
  autosaved_edition_ = journal_.edition();
}

void Runner::Loop::fork() {
  journal_.send({.kind = Event::Kind::forked, .run = std::make_shared<Run>(checkpointed())});
}

void Runner::Loop::publish() {
  journal_.publish(trainer().run(), trainer().budget_spent());
  published_ = Clock::now();
}

Run Runner::Loop::checkpointed() {
  publish();
  Run run = journal_.run();
  run.checkpoint = trainer().checkpoint();
  return run;
}

Trainer& Runner::Loop::trainer() {
  // The failure to start was reported, so what depends on it is dropped without a word.
  if (!trainer_) {
    journal_.set_training(false);
    throw Cancelled();
  }
  return *trainer_;
}

}  // namespace patchscope
