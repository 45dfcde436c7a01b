#include <fmt/format.h>

#include <algorithm>

#include "app/command.h"
#include "core/analysis/groups/coherence.h"
#include "core/run/run_file.h"

namespace patchscope {
namespace {

Json spread_json(const Spread& spread) {
  if (spread.differences.empty()) return nullptr;
  return {{"mean", spread.mean},
          {"shuffled_mean", spread.shuffled_mean},
          {"shuffled_deviation", spread.shuffled_deviation},
          {"coherence", spread.coherence()}};
}

std::string spread_line(std::string_view name, std::string_view unit, const Spread& spread) {
  if (spread.differences.empty()) return {};
  return fmt::format("  {:<12} {:6.2f} {:<8} shuffled {:6.2f} ± {:.2f}   coherence {:5.2f}\n", name,
                     spread.mean, unit, spread.shuffled_mean, spread.shuffled_deviation,
                     spread.coherence());
}

void report_bank(const FilterBank& bank, const std::vector<GaborFit>& fits, Report& report) {
  const int count = bank.vectors.rows();
  const int good = count_good(fits);
  double quality = 0;
  for (const GaborFit& fit : fits) quality += static_cast<double>(fit.quality) / count;
  report.json["banks"][bank.id] = {{"count", count},
                                   {"good_fits", good},
                                   {"poor_fits", count - good},
                                   {"mean_quality", quality}};
  report.text += fmt::format("{}: {} good Gabor fits and {} poor ones; mean quality {:.2f}\n",
                             bank.symbol, good, count - good, quality);
}

void report_grouping(const Grouping& grouping, const GroupCoherence& found, Report& report) {
  report.json["groupings"][grouping.id] = {{"groups", grouping.weights.rows()},
                                           {"pairs", found.pairs},
                                           {"weight_share", found.weight_share},
                                           {"orientation_degrees", spread_json(found.orientation)},
                                           {"position_pixels", spread_json(found.position)},
                                           {"centre_pixels", spread_json(found.centre)},
                                           {"scale_octaves", spread_json(found.scale)}};
  report.text += fmt::format(
      "\n{}: {} groups. The three runners-up have {:.1f}% of the leader's weight; {} pairs fit "
      "well.\n",
      grouping.symbol, grouping.weights.rows(), 100 * found.weight_share, found.pairs);
  report.text += spread_line("orientation", "degrees", found.orientation);
  report.text += spread_line("position", "pixels", found.position);
  report.text += spread_line("centre", "pixels", found.centre);
  report.text += spread_line("scale", "octaves", found.scale);
}

class GroupsCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&path_);
    options.add("--view", &view_, "The pictures to fit (default: each bank in its own role)")
        .choices({"basis", "filter"});
  }

  Report run(Console& console) override {
    const Run run = load_run(path_, Reading::latest);
    const Preprocess& preprocess = *run.preprocess;
    Report report{.json = {{"banks", Json::object()}, {"groupings", Json::object()}}};
    std::vector<std::vector<GaborFit>> fits;
    for (const FilterBank& bank : run.model().banks()) {
      const bool basis = view_.empty() ? bank.role == BankRole::basis : view_ == "basis";
      const Matrix pictures =
          basis ? preprocess.basis_pixels(bank.vectors) : preprocess.filter_pixels(bank.vectors);
      fits.push_back(
          fit_gabors(pictures, preprocess.shape, console.progress("Fitting " + bank.symbol)));
      report_bank(bank, fits.back(), report);
    }
    for (const Grouping& grouping : run.model().groupings()) {
      report_grouping(grouping, group_coherence(grouping, fits.at(grouping.bank)), report);
    }
    if (fits.empty()) report.text = "This model has no filters.\n";
    return report;
  }

 private:
  std::filesystem::path path_;
  std::string view_;
};

const bool kGroupsEnrolled =
    enrol<GroupsCommand>("groups", "Fit Gabor functions, and measure what the groups share");

}  // namespace
}  // namespace patchscope
