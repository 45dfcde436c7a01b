#include "core/training/runner.h"

#include <fmt/format.h>

#include <utility>

#include "core/config/schema.h"
#include "core/training/runner_loop.h"

namespace patchscope {

Runner::Runner(Trainable start, RunnerOptions options)
    : loop_(std::make_unique<Loop>(std::move(start), std::move(options))) {}

Runner::~Runner() { cancel_steps(); }

// The journal hears of train() and pause() at once, so that a button does not flicker.
void Runner::train(Budget budget) {
  loop_->journal().set_training(true);
  loop_->post([budget](Loop& loop) { loop.train(budget); });
}

void Runner::pause() {
  cancel_steps();
  loop_->journal().set_training(false);
  loop_->post(&Loop::pause);
}

std::shared_future<void> Runner::step() {
  loop_->journal().set_training(false);
  // A promise that is dropped makes its future ready, so this one need never be kept.
  const auto over = std::make_shared<std::promise<void>>();
  loop_->post([over, stop = single_steps_.get_token()](Loop& loop) { loop.single_step(stop); });
  return over->get_future();
}

void Runner::cancel_steps() { std::exchange(single_steps_, {}).request_stop(); }

void Runner::change(const std::string& key, const Value& value) {
  const Setting& setting = declaration(loop_->kind(), key);
  if (!setting.live) {
    throw InputError(fmt::format("{} cannot change during a run. Start a new run for that.", key));
  }
  loop_->post([key, value = parsed(setting, value)](Loop& loop) { loop.change(key, value); });
}

void Runner::reset(const Settings& settings) {
  const Trainable start = restarted_run({loop_->journal().run(), data()}, settings);
  cancel_steps();
  loop_->journal().set_training(false);
  loop_->expect_kind(start.run.settings().text("model.kind"));
  loop_->post([start](Loop& loop) { loop.restart(start); });
}

void Runner::rename(const std::string& name) {
  loop_->journal().edit([&](Run& run) { run.name = name; });
}

void Runner::store(std::shared_ptr<const StoredEvaluation> evaluation) {
  loop_->journal().edit([&](Run& run) { run.evaluation = std::move(evaluation); });
}

void Runner::store(const std::string& name, std::shared_ptr<const Record> extra) {
  loop_->journal().edit([&](Run& run) {
    run.extras.erase(name);
    if (extra) run.extras.emplace(name, std::move(extra));
  });
}

void Runner::save(std::shared_ptr<RunWriter> file) {
  loop_->post([file = std::move(file)](Loop& loop) { loop.save(file, true); });
}

void Runner::fork() { loop_->post(&Loop::fork); }

Update Runner::poll(Run& run) { return loop_->journal().poll(run); }

void Runner::wait(std::chrono::milliseconds limit) { loop_->journal().wait_for_event(limit); }

void Runner::flush() {
  const auto reached = std::make_shared<std::promise<void>>();
  loop_->post([reached](Loop& loop) {
    loop.finish_saving();
    reached->set_value();
  });
  reached->get_future().wait();
}

const std::shared_ptr<const Matrix>& Runner::data() const { return loop_->data(); }

}  // namespace patchscope
