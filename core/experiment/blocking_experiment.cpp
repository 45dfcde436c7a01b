#include "core/experiment/blocking_experiment.h"

#include <utility>

namespace patchscope {
namespace {

constexpr std::chrono::milliseconds kTick{50};

}  // namespace

BlockingExperiment::BlockingExperiment(Trainable start, RunnerOptions options, Note note)
    : Experiment({std::move(start)}), options_(std::move(options)), note_(std::move(note)) {
  begin();
}

Experiment::RunnerFactory BlockingExperiment::runner_factory() {
  return [this](Trainable start) { return std::make_shared<Runner>(std::move(start), options_); };
}

bool BlockingExperiment::train_while(const Budget& budget, const std::function<bool()>& goes_on) {
  finished_ = false;
  failure_.reset();
  train(budget);
  do {
    runner()->wait(kTick);
    poll();
  } while (!failure_ && (!finished_ || scoring()) && goes_on());
  pause();
  catch_up();
  return finished_;
}

void BlockingExperiment::catch_up() {
  runner()->flush();
  poll();
}

void BlockingExperiment::write(const std::shared_ptr<RunWriter>& writer) {
  // An autosave that failed is only worth a note, so hear of those first.
  catch_up();
  writing_ = true;
  save_through(writer);
  catch_up();
}

Run BlockingExperiment::checkpointed() {
  fork();
  catch_up();
  return *std::exchange(fork_, nullptr);
}

void BlockingExperiment::on_event(const Event& event) {
  switch (event.kind) {
    case Event::Kind::finished:
      finished_ = true;
      return;
    case Event::Kind::failed:
      failure_ = event.message;
      return;
    case Event::Kind::forked:
      fork_ = event.run;
      return;
    case Event::Kind::saved:
      writing_ = false;
      return;
    case Event::Kind::save_failed:
      if (std::exchange(writing_, false)) throw InputError(event.message);
      [[fallthrough]];
    case Event::Kind::diverged:
      if (note_) note_(event.message);
  }
}

}  // namespace patchscope
