#include <fmt/format.h>

#include "app/command.h"
#include "core/numeric/parallel.h"
#include "core/numeric/peak.h"
#include "core/training/speed.h"

namespace patchscope {
namespace {

class BenchCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("--seconds", &seconds_, "How long to time each loop")
        .range(0.01, 600)
        .show_default();
    options.add("--avx2", &avx2_, "Leave AVX-512 unused, as on a CPU without it");
  }

  Report run(Console& console) override {
    if (avx2_) avoid_avx512();
    const Speed speed = measure_speed(seconds_, console.progress("Timing"));
    const double peak = speed.peak_flops_per_second;
    Report report{.json = {{"threads", thread_count()},
                           {"instruction_set", instruction_set()},
                           {"peak_gflops", peak / 1e9}},
                  .text = fmt::format("Peak of {} with --threads {}: {:.0f} GFLOP/s\n",
                                      instruction_set(), thread_count(), peak / 1e9)};
    const auto add = [&](const std::string& key, const char* title, const std::string& unit,
                         const Throughput& rate) {
      const double share = rate.flops_per_second / peak;
      report.json[fmt::format("{}_{}_per_second", key, unit)] = rate.per_second;
      report.json[key + "_share_of_peak"] = share;
      report.text += fmt::format("{:<24}{:>10.0f} {:<10}{:>4.0f}% of the float32 peak\n", title,
                                 rate.per_second, unit + "/s", 100 * share);
    };
    add("bilinear", "Bilinear Langevin step", "steps", speed.bilinear);
    add("mcrbm", "mcRBM leapfrog step", "steps", speed.mcrbm);
    add("field", "Field Langevin step", "pixels", speed.field);
    add("learner", "Default learner", "patches", speed.learner);
    return report;
  }

 private:
  double seconds_ = 1.5;
  bool avx2_ = false;
};

const bool kBenchEnrolled =
    enrol<BenchCommand>("bench", "Time the inner loops against this CPU's peak");

}  // namespace
}  // namespace patchscope
