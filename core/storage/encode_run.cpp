#include "core/storage/encode_run.h"

#include "core/storage/additions.h"
#include "core/storage/hdf5_group.h"
#include "core/storage/run_layout.h"

namespace patchscope {
namespace {

/// Stands in for a GroupWriter and only notes the names, so that an inventory cannot fall behind
/// what is written.
struct GroupLister {
  Inventory& inventory;
  std::string path;

  GroupLister group(const std::string& name) const {
    return {inventory, *inventory.objects.insert(path + "/" + name).first};
  }
  void write(const std::string& name, const auto& /*array*/) const { group(name); }
  void write(const Settings& attributes) const {
    for (const auto& [name, value] : attributes.values) inventory.attributes.emplace(path, name);
  }
  void write(const Record& record) const {
    write(record.attributes);
    for (const auto& [name, matrix] : record.matrices) group(name);
    for (const auto& [name, vector] : record.vectors) group(name);
  }
};

template <typename T>
Value stored_value(const T& member) {
  if constexpr (std::is_same_v<T, Bias>) {
    return std::string(bias_name(member));
  } else {
    return member;
  }
}

template <typename T>
void write_fields(const auto& group, const T& value) {
  Settings attributes;
  each_field(value,
             [&](const char* name, auto& member) { attributes.set(name, stored_value(member)); });
  group.write(attributes);
}

/// A group with one array for each field.
template <typename Row>
void write_rows(const auto& parent, const std::string& name, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::vector<std::string>> texts;
  for (const Row& row : rows) {
    each_field(row, [&]<typename T>(const char* column, const T& member) {
      if constexpr (std::is_arithmetic_v<T>) {
        numbers[column].push_back(member);
      } else {
        texts[column].push_back(to_text(member));
      }
    });
  }
  const auto group = parent.group(name);
  for (const auto& [column, values] : numbers) group.write(column, values);
  for (const auto& [column, values] : texts) group.write(column, values);
}

void write_model(const auto& group, const Model& model) {
  Record record = model.record();
  // These throw unless all is finite. A file that would not open must not replace one that does.
  for (const auto& [name, matrix] : record.matrices) record.matrix(name);
  for (const auto& [name, vector] : record.vectors) record.vector(name);
  record.attributes.set("kind", model.kind());
  group.write(record);
}

void write_snapshot(const auto& group, const Snapshot& snapshot) {
  write_fields(group, snapshot);
  write_model(group.group("model"), *snapshot.model);
  if (!snapshot.posterior_values.empty())
    group.write("posterior_values", snapshot.posterior_values);
}

void write_preprocess(const auto& group, const Preprocess& preprocess) {
  write_fields(group, preprocess);
  group.write("mean", preprocess.mean);
  group.write("whiten", preprocess.whiten);
  group.write("dewhiten", preprocess.dewhiten);
  group.write("eigenvalues", preprocess.eigenvalues);
  group.write("eigenvectors", preprocess.eigenvectors);
}

void write_data(const auto& group, const Run& run) {
  const RunPatches& patches = *run.patches;
  group.write(Settings().set("training_count", patches.training_count).set("hash", patches.hash));
  group.write("held_out", patches.held_out);
  group.write(Settings().set("clusters", patches.facts.clusters));
  write_rows(group, "held_out_facts", patches.facts.patches);
  group.write("training", patches.training);
  group.write("train_paths",
              std::vector<std::string>(run.data.train.begin(), run.data.train.end()));
  group.write("test_paths", std::vector<std::string>(run.data.test.begin(), run.data.test.end()));
  write_rows(group, "files", patches.files);
  if (run.truth) write_model(group.group("true_model"), *run.truth);
}

void write_curves(const auto& group, const std::vector<Curve>& curves) {
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const auto curve = group.group(curves[i].id);
    curve.write(Settings().set("title", curves[i].title).set("order", static_cast<int>(i)));
    curve.write("iteration", curves[i].iterations);
    curve.write("seconds", curves[i].seconds);
    curve.write("value", curves[i].values);
  }
}

void write_evaluation(const auto& group, const StoredEvaluation& stored) {
  const Evaluation& evaluation = stored.evaluation;
  group.write(Settings().set("iteration", stored.iteration).set("changes", stored.changes));
  write_fields(group, evaluation);
  group.write("per_item", evaluation.per_item);
  if (evaluation.last_change) group.write(Settings().set("last_change", *evaluation.last_change));
  if (evaluation.cross_check) write_fields(group.group("cross_check"), *evaluation.cross_check);
}

void write_with_contents(const auto& group, const Record& record) {
  std::string contents;
  for (const auto& [name, value] : record.attributes.values) contents += name + "\n";
  for (const auto& [name, matrix] : record.matrices) contents += name + "\n";
  for (const auto& [name, vector] : record.vectors) contents += name + "\n";
  group.write(record);
  group.write(Settings().set(kContentsAttribute, contents));
}

void write_run(const auto& root, const Run& run, auto moment_name) {
  root.write(Settings().set("format", kRunFormat).set("format_version", kRunFormatVersion));
  write_snapshot(root, *run.latest);
  write_preprocess(root.group("preprocess"), *run.preprocess);
  root.group("settings").write(run.settings());
  write_data(root.group("data"), run);
  write_rows(root, "changes", run.changes);
  write_rows(root, "plans", run.plans);
  write_rows(root, "likelihood", run.likelihood);
  write_rows(root, "baselines", run.baselines);
  write_curves(root.group("curves"), run.curves);
  if (run.evaluation) write_evaluation(root.group("evaluation"), *run.evaluation);

  const auto history = root.group("history");
  for (std::size_t i = 0; i < run.history.size(); ++i) {
    write_snapshot(history.group(moment_name(i)), *run.history[i]);
  }
  const auto extras = root.group("extras");
  for (const auto& [name, record] : run.extras) write_with_contents(extras.group(name), *record);
  if (run.checkpoint) write_with_contents(root.group("checkpoint"), *run.checkpoint);
}

}  // namespace

Inventory inventory_of(const Run& run) {
  Inventory inventory{.attributes = {{"", "name"}}};
  write_run(GroupLister{inventory}, run,
            [&](std::size_t i) { return lasting_moment_name(run.history[i]->iteration); });
  return inventory;
}

Bytes encode_run(const Run& run, const std::filesystem::path& path) {
  return GroupWriter::build_file([&](const GroupWriter& root) {
    write_run(root, run, stored_moment_name);
    // A run that is named after its file goes on being so when the file is renamed.
    if (!run.name.empty() && run.name != path.stem()) root.write(Settings().set("name", run.name));
    write_additions(root, run);
  });
}

}  // namespace patchscope
