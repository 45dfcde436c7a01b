#include "ui/figures/views/group_choice.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/filters/order.h"
#include "ui/figures/views/gabor_views.h"

namespace patchscope {

std::vector<int> sorted_groups(const Scene& scene, int grouping, GroupSort sort,
                               const Progress& progress) {
  const Grouping groups = scene.model().groupings().at(grouping);
  std::vector<float> keys(groups.weights.rows());
  if (sort == GroupSort::index) return descending_order(keys);
  const FittedBank bank =
      sort == GroupSort::strength ? FittedBank{} : fit_bank(scene, groups.bank, progress);
  std::ranges::transform(group_scores(groups, bank.fits), keys.begin(),
                         [sort](const GroupScore& score) {
                           const float key = sort == GroupSort::strength    ? score.strength
                                             : sort == GroupSort::coherence ? score.coherence
                                                                            : score.collinearity;
                           return std::isnan(key) ? -INFINITY : key;
                         });
  return descending_order(keys);
}

QString score_text(const GroupScore& score) {
  QString strength = QObject::tr("Strength %1%").arg(qRound(100 * score.strength));
  if (std::isnan(score.coherence)) return strength;
  return QObject::tr("%1, coherence\u00a0%2, collinearity\u00a0%3")
      .arg(strength, QString::number(score.coherence, 'f', 2).replace('-', "−"),
           QString::number(score.collinearity, 'f', 2));
}

std::vector<int> starred_groups(const Run& run, const Grouping& grouping) {
  const auto extra = run.extras.find(kStarsExtra);
  if (extra == run.extras.end() || !extra->second->vectors.contains(grouping.id)) return {};
  std::vector<int> groups;
  for (const float group : extra->second->vectors.at(grouping.id)) {
    if (group >= 0 && group < static_cast<float>(grouping.weights.rows()))
      groups.push_back(static_cast<int>(group));
  }
  return groups;
}

std::vector<int> all_stars(const Run& run) {
  const auto extra = run.extras.find(kStarsExtra);
  std::vector<int> all;
  if (extra == run.extras.end()) return all;
  for (const auto& [id, groups] : extra->second->vectors) {
    for (const float group : groups) all.push_back(qRound(qBound(-1.0F, group, 1e6F)));
  }
  return all;
}

std::shared_ptr<const Record> with_star(const Run& run, const std::string& grouping_id, int group,
                                        bool starred) {
  const auto extra = run.extras.find(kStarsExtra);
  Record record = extra == run.extras.end() ? Record{} : *extra->second;
  std::vector<float>& groups = record.vectors[grouping_id];
  std::erase(groups, static_cast<float>(group));
  if (starred) groups.push_back(static_cast<float>(group));
  if (groups.empty()) record.vectors.erase(grouping_id);
  return record.vectors.empty() ? nullptr : std::make_shared<const Record>(std::move(record));
}

}  // namespace patchscope
