#include "core/storage/merge.h"

#include <fmt/format.h>

#include <set>

namespace patchscope {
namespace {

bool same_origin(const Run& a, const Run& b) {
  return a.patches->training_count > 0 && a.patches->hash == b.patches->hash &&
         a.initial_settings() == b.initial_settings();
}

bool same_record(const std::shared_ptr<const Record>& a, const std::shared_ptr<const Record>& b) {
  return a == b || (a && b && *a == *b);
}

void merge_extras(const Run& base, const Run& mine, const Run& theirs, Run& merged) {
  merged.extras = theirs.extras;
  std::set<std::string> names;
  for (const Run* run : {&base, &mine}) {
    for (const auto& [name, record] : run->extras) names.insert(name);
  }
  for (const std::string& name : names) {
    const auto before = extra_of(base, name);
    const auto own = extra_of(mine, name);
    const auto other = extra_of(theirs, name);
    if (own == before) continue;
    if (!same_record(other, before) && !same_record(other, own)) {
      throw Conflict(fmt::format("another program has stored a {} in it meanwhile", name));
    }
    merged.extras.erase(name);
    if (own) merged.extras[name] = own;
  }
}

}  // namespace

bool same_moment(const Run& a, const Run& b) {
  if (a.latest == b.latest) return true;
  return a.latest->iteration == b.latest->iteration && a.changes.size() == b.changes.size() &&
         a.patches->hash == b.patches->hash && a.model().record() == b.model().record();
}

std::shared_ptr<const Record> extra_of(const Run& run, const std::string& name) {
  const auto found = run.extras.find(name);
  return found == run.extras.end() ? nullptr : found->second;
}

Run merge_runs(const Run& base, const Run& mine, const Run& theirs) {
  const bool they_trained = !same_moment(base, theirs);
  if (they_trained && !(same_moment(base, mine) && same_origin(base, theirs))) {
    throw Conflict("another program has trained or replaced its run meanwhile");
  }
  Run merged = they_trained ? theirs : mine;
  merged.name = mine.name == base.name ? theirs.name : mine.name;
  merged.evaluation = mine.evaluation == base.evaluation ? theirs.evaluation : mine.evaluation;
  merged.additions = theirs.additions;
  merge_extras(base, mine, theirs, merged);
  return merged;
}

}  // namespace patchscope
