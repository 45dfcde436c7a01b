#include "core/training/monitor.h"

#include <algorithm>

#include "core/models/family.h"
#include "core/numeric/parallel.h"
#include "core/training/likelihood_curve.h"

namespace patchscope {
namespace {

constexpr int kMostBaselinePatches = 100'000;

void rest(std::chrono::duration<double> time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

Monitor::Monitor(Journal& journal, std::shared_ptr<const Matrix> data, double share)
    : journal_(journal), data_(std::move(data)), share_(share) {
  const Run run = journal.run();
  patches_ = curve_patches(run.patches->held_out);
  missing_baselines_ = missing_baselines(run);
  journal.set_fitting_baselines(!missing_baselines_.empty());
  thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void Monitor::work(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  const double cores = share_ * thread_count();
  const ThreadLimit limit(std::max(1, static_cast<int>(cores)));
  const double duty = std::min(1.0, cores);

  while (!stop.stop_requested()) {
    const Journal::Subject subject = journal_.unscored(stop, missing_baselines_.empty());
    const Clock::time_point start = Clock::now();
    if (subject.snapshot) score_latest(subject, stop);
    // A curve says little without its baselines, so until they are fitted they get twice its time.
    const Clock::time_point until = Clock::now() + 2 * (Clock::now() - start);
    while (!missing_baselines_.empty() && !stop.stop_requested()) {
      advance_baseline(stop);
      if (Clock::now() >= until) break;
    }
    // While training rests there is nobody to leave the cores to.
    std::chrono::duration<double> pause =
        (Clock::now() - start) * (journal_.training() ? 1 / duty - 1 : 0);
    if (subject.snapshot) pause = std::max(pause, std::chrono::duration<double>(0.05));
    rest(pause, stop);
  }
}

// Neither job is worth ending a run for: whatever goes wrong, the point or the line is left out.
void Monitor::score_latest(const Journal::Subject& subject, const std::stop_token& stop) {
  try {
    journal_.scored(subject, curve_point(*subject.snapshot, patches_, {stop}));
  } catch (const std::exception&) {
    journal_.scored(subject, std::nullopt);
  }
}

void Monitor::advance_baseline(const std::stop_token& stop) {
  try {
    const Family& kind = family(missing_baselines_.front());
    if (!baseline_) {
      if (data_->rows() > kMostBaselinePatches) {
        data_ = std::make_shared<Matrix>(data_->evenly_spaced(kMostBaselinePatches));
      }
      baseline_ = kind.start({default_settings(kind.settings), data_});
    }
    baseline_->step({.iteration = baseline_steps_++}, stop);
    if (!baseline_->finished() && baseline_steps_ < baseline_->settling_steps()) return;
    if (const auto point = curve_point({.model = baseline_->model()}, patches_, {stop})) {
      const Baseline line{kind.kind, kind.title, point->mean};
      journal_.edit([&](Run& run) { run.baselines.push_back(line); });
    }
  } catch (const std::exception&) {
    // As above.
  }
  baseline_.reset();
  baseline_steps_ = 0;
  missing_baselines_.erase(missing_baselines_.begin());
  journal_.set_fitting_baselines(!missing_baselines_.empty());
}

}  // namespace patchscope
