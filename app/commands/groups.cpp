#include <fmt/format.h>

#include <algorithm>

#include <numbers>

#include "app/command.h"
#include "core/analysis/groups/coherence.h"
#include "core/analysis/groups/elongation.h"
#include "core/storage/run_file.h"
#include "core/training/chance_coupling.h"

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
  Json each = Json::array();
  for (const GaborFit& fit : fits) {
    quality += static_cast<double>(fit.quality) / count;
    each.push_back({{"quality", fit.quality},
                    {"x", fit.position_x},
                    {"y", fit.position_y},
                    {"orientation_degrees", fit.orientation * 180 / std::numbers::pi},
                    {"cycles_per_pixel", fit.frequency},
                    {"colourfulness", fit.colourfulness()}});
  }
  report.json["banks"][bank.id] = {{"count", count},
                                   {"good_fits", good},
                                   {"poor_fits", count - good},
                                   {"mean_quality", quality},
                                   {"fits", each}};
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

void report_elongation(const Elongation& found, Json& json, std::string& text) {
  json["length_pixels"] = nullptr;
  if (found.groups == 0) return;
  json["length_pixels"] = {{"groups", found.groups},
                           {"leader", found.leader_length},
                           {"mean", found.mean_length},
                           {"ratio", found.ratio()}};
  text += fmt::format("  A group's mean is {:.2f} times as long as its leader, over {} groups.\n",
                      found.ratio(), found.groups);
}

void report_chance(double found, const ChanceCoupling& chance, Json& json, std::string& text) {
  json["chance"] = {{"weight_share", chance.weight},
                    {"patches", chance.patches},
                    {"steps", chance.steps},
                    {"exceeded", chance.is_exceeded_by(found)}};
  text += fmt::format(
      "  On patches with no coupling, the runners-up reach {:.1f}% in {} steps. So this coupling "
      "{}.\n",
      100 * chance.weight, chance.steps,
      chance.is_exceeded_by(found) ? "comes from the data" : "may be chance");
}

class GroupsCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&path_);
    options.add("--view", &view_, "The pictures to fit (default: each bank in its own role)")
        .choices({"basis", "filter"});
    options.add(
        "--skip-chance", &skip_chance_,
        "Do not measure the chance level of a coupling, which takes 2,000 steps of training");
  }

  Report run(Console& console) override {
    const Run run = load_run(path_, Reading::latest);
    const Preprocess& preprocess = *run.preprocess;
    Report report{.json = {{"banks", Json::object()}, {"groupings", Json::object()}}};
    std::vector<Matrix> pictures;
    std::vector<PatchShape> shapes;
    std::vector<std::vector<GaborFit>> fits;
    for (const FilterBank& bank : run.model().banks()) {
      const bool basis = view_.empty() ? bank.role == BankRole::basis : view_ == "basis";
      pictures.push_back(basis ? preprocess.basis_pixels(bank.vectors)
                               : preprocess.filter_pixels(bank.vectors));
      fits.push_back(fit_gabors(pictures.back(),
                                shapes.emplace_back(bank.shape.value_or(preprocess.shape)),
                                console.progress("Fitting " + bank.symbol)));
      report_bank(bank, fits.back(), report);
    }
    for (int index = 0; const Grouping& grouping : run.model().groupings()) {
      const GroupCoherence coherence = group_coherence(grouping, fits.at(grouping.bank));
      report_grouping(grouping, coherence, report);
      Json& json = report.json["groupings"][grouping.id];
      report_elongation(
          group_elongation(grouping, pictures[grouping.bank], fits[grouping.bank],
                           shapes[grouping.bank],
                           console.progress("Fitting the means of " + grouping.symbol)),
          json, report.text);
      if (!skip_chance_ && has_chance_coupling(run, index)) {
        report_chance(coherence.weight_share,
                      chance_coupling(run, index, console.progress("Measuring chance")), json,
                      report.text);
      }
      ++index;
    }
    if (fits.empty()) report.text = "This model has no filters.\n";
    return report;
  }

 private:
  std::filesystem::path path_;
  std::string view_;
  bool skip_chance_ = false;
};

const bool kGroupsEnrolled =
    enrol<GroupsCommand>("groups", "Fit Gabor functions, and measure what the groups share");

}  // namespace
}  // namespace patchscope
