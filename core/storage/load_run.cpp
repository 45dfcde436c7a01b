#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/base/error.h"
#include "core/config/schema.h"
#include "core/data/pixelwise.h"
#include "core/models/family.h"
#include "core/models/image_model.h"
#include "core/run/applied.h"
#include "core/storage/additions.h"
#include "core/storage/data_files.h"
#include "core/storage/hdf5_group.h"
#include "core/storage/run_file.h"
#include "core/storage/run_layout.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

/// Every whole number in a run file counts something. MATLAB stores them as reals.
template <typename T>
T stored_number(double number, std::string_view name) {
  const double most = std::min<double>(std::numeric_limits<T>::max(), 1e18);
  if (std::is_floating_point_v<T> || (number >= 0 && number <= most)) return static_cast<T>(number);
  throw InputError(fmt::format("{} is out of range.", name));
}

template <typename T>
void read_field(const Settings& attributes, const char* name, T& member) {
  if (!attributes.contains(name)) return;
  if constexpr (std::is_same_v<T, std::string>) {
    member = attributes.text(name);
  } else if constexpr (std::is_same_v<T, Bias>) {
    for (const Bias bias : {Bias::none, Bias::understates, Bias::overstates}) {
      if (attributes.text(name) == bias_name(bias)) member = bias;
    }
  } else {
    const bool* flag = std::get_if<bool>(&attributes.at(name));
    member = stored_number<T>(flag ? *flag : attributes.number(name), name);
  }
}

/// A field that the file lacks keeps its value.
template <typename T>
T read_fields(const Settings& attributes, T value = {}) {
  each_field(value, [&](const char* name, auto& member) { read_field(attributes, name, member); });
  return value;
}

template <typename Row>
std::vector<Row> read_rows(const GroupReader& parent, const std::string& name) {
  if (!parent.contains(name)) return {};
  const GroupReader group = parent.group(name);
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::vector<std::string>> texts;
  std::optional<std::size_t> count;
  const Row blank;
  each_field(blank, [&]<typename T>(const char* column, const T& /*member*/) {
    const std::size_t size = std::is_arithmetic_v<T>
                                 ? (numbers[column] = group.numbers(column)).size()
                                 : (texts[column] = group.texts(column)).size();
    if (std::exchange(count, size).value_or(size) == size) return;
    throw InputError(fmt::format("The arrays of /{} differ in length.", name));
  });
  std::vector<Row> rows(count.value_or(0));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    each_field(rows[i], [&]<typename T>(const char* column, T& member) {
      if constexpr (std::is_arithmetic_v<T>) {
        member = stored_number<T>(numbers[column][i], column);
      } else {
        member = texts[column][i];
      }
    });
  }
  return rows;
}

/// MATLAB has no arrays with one axis, so a single row or column also serves as a vector.
Record lenient(Record record) {
  for (const auto& [name, matrix] : record.matrices) {
    if (matrix.rows() != 1 && matrix.cols() != 1) continue;
    record.vectors[name].assign(matrix.values().begin(), matrix.values().end());
  }
  return record;
}

ModelPtr read_model(const GroupReader& group) {
  const Record record = lenient(group.record([](const std::string&) { return true; }));
  try {
    return family(record.attributes.text("kind")).load(record);
  } catch (const InputError& error) {
    throw InputError(fmt::format("Its model is not valid. {}", error.what()));
  }
}

Snapshot read_snapshot(const GroupReader& group) {
  auto snapshot = read_fields<Snapshot>(group.attributes());
  snapshot.model = read_model(group.group("model"));
  if (group.contains("posterior_values")) {
    const std::vector<double> values = group.numbers("posterior_values");
    snapshot.posterior_values.assign(values.begin(), values.end());
  }
  return snapshot;
}

/// Keys that this version does not know are ignored, and those that the file lacks have their
/// defaults, or `Setting::if_absent`. A model from elsewhere gives what it can.
Settings read_settings(const GroupReader& root, const Model& model) {
  const std::vector<Setting>& declared = declarations(model.kind());
  Settings settings = default_settings(declared);
  for (const Setting& setting : declared) {
    if (setting.if_absent) settings.set(setting.key, *setting.if_absent);
  }
  // A run that does not record this was made without it.
  settings.set("data.dequantise", false);
  if (root.contains("settings")) {
    const Settings stored = root.group("settings").attributes();
    for (const Setting& setting : declared) {
      if (!stored.contains(setting.key) || setting.key == "model.kind") continue;
      settings.set(setting.key, parsed(setting, stored.at(setting.key)));
    }
    return settings;
  }
  Settings known = model.record().attributes;
  for (const auto& [name, value] : known.set("size", model.summary().size).values) {
    const auto setting = std::ranges::find(declared, "model." + name, &Setting::key);
    if (setting == declared.end()) continue;
    try {
      settings.set(setting->key, checked(*setting, value));
    } catch (const InputError&) {
      // A valid model may lie outside the range that training offers.
    }
  }
  return settings;
}

Preprocess read_preprocess(const GroupReader& root, const Model& model) {
  const bool whole_images = model.offers<ImageModel>();
  const PatchShape crop = whole_images ? model.as<ImageModel>().crop_shape() : PatchShape();
  if (!root.contains("preprocess")) {
    return whole_images ? pixelwise_identity(crop) : Preprocess::identity(model.dimension());
  }
  const Record record = lenient(root.group("preprocess").record());
  const Matrix& whiten = record.matrix("whiten", whole_images ? crop.channels : model.dimension());
  auto preprocess =
      read_fields<Preprocess>(record.attributes, {.shape = PatchShape::holding(whiten.cols())});
  preprocess.whiten = whiten;
  preprocess.mean = record.vector("mean");
  preprocess.dewhiten = record.matrix("dewhiten");
  preprocess.eigenvalues = record.vector("eigenvalues");
  preprocess.eigenvectors = record.matrix("eigenvectors");
  preprocess.validate();
  if (preprocess.pixelwise != whole_images || (whole_images && preprocess.shape != crop)) {
    throw InputError("Its preprocessing does not fit its model.");
  }
  return preprocess;
}

void read_data(const GroupReader& group, Run& run) {
  const Record record = group.record();
  const auto rows_of = [&](const std::string& name) {
    return record.matrix(name).empty() ? Matrix()
                                       : record.matrix(name, Record::kAny, run.model().dimension());
  };
  RunPatches patches{.held_out = rows_of("held_out"),
                     .facts = {read_rows<PatchFacts>(group, "held_out_facts")},
                     .training = rows_of("training"),
                     .files = read_rows<DataFile>(group, "files")};
  read_field(record.attributes, "clusters", patches.facts.clusters);
  // Another program may have replaced the held-out patches.
  if (std::ssize(patches.facts.patches) != patches.held_out.rows()) patches.facts = {};
  read_field(record.attributes, "training_count", patches.training_count);
  read_field(record.attributes, "hash", patches.hash);
  patches.protection = protect_training_files(patches.files);
  run.patches = std::make_shared<RunPatches>(std::move(patches));
  for (const std::string& path : group.texts("train_paths")) run.data.train.emplace_back(path);
  for (const std::string& path : group.texts("test_paths")) run.data.test.emplace_back(path);
  if (group.contains("true_model")) run.truth = read_model(group.group("true_model"));
}

void read_logs(const GroupReader& root, Run& run) {
  run.plans = read_rows<Plan>(root, "plans");
  run.changes = read_rows<Change>(root, "changes");
  for (Change& change : run.changes) {
    const Setting& setting = declaration(run.model().kind(), change.key);
    change.from = parsed(setting, change.from);
    change.to = parsed(setting, change.to);
  }
  if (!std::ranges::is_sorted(run.plans, {}, &Plan::iteration) ||
      !std::ranges::is_sorted(run.changes, {}, &Change::iteration)) {
    throw InputError("Its log is out of order.");
  }
}

std::vector<Curve> read_curves(const GroupReader& group) {
  std::multimap<std::int64_t, Curve> in_order;
  for (const std::string& id : group.groups()) {
    const GroupReader stored = group.group(id);
    const Settings attributes = stored.attributes();
    if (!attributes.contains("order")) continue;  // The user's own.
    Curve curve{id, attributes.text("title"), stored.numbers("iteration"),
                stored.numbers("seconds"), stored.numbers("value")};
    if (curve.iterations.size() != curve.values.size() ||
        curve.seconds.size() != curve.values.size()) {
      throw InputError(fmt::format("The arrays of /curves/{} differ in length.", id));
    }
    in_order.emplace(attributes.integer("order"), std::move(curve));
  }
  std::vector<Curve> curves;
  for (auto& [order, curve] : in_order) curves.push_back(std::move(curve));
  return curves;
}

StoredEvaluation read_evaluation(const GroupReader& group, const Run& run) {
  const Settings attributes = group.attributes();
  auto evaluation = read_fields<Evaluation>(attributes);
  evaluation.per_item = group.numbers("per_item");
  if (std::ssize(evaluation.per_item) != run.patches->held_out.rows()) {
    throw InputError("/evaluation does not match the held-out patches.");
  }
  if (attributes.contains("last_change")) evaluation.last_change = attributes.number("last_change");
  if (group.contains("cross_check")) {
    evaluation.cross_check = read_fields<CrossCheck>(group.group("cross_check").attributes());
  }
  return {attributes.integer("iteration"), std::move(evaluation), attributes.integer("changes")};
}

void read_history(const GroupReader& group, Run& run) {
  Settings settings = run.initial_settings();
  auto change = run.changes.begin();
  for (const std::string& name : group.groups()) {
    if (!is_stored_moment_name(name)) continue;
    Snapshot past = read_snapshot(group.group(name));
    if (past.model->kind() != run.model().kind() ||
        past.model->dimension() != run.model().dimension()) {
      throw InputError("Its history is that of another model.");
    }
    for (; change != run.changes.end() && change->iteration < past.iteration; ++change) {
      settings.set(change->key, change->to);
    }
    past.settings = settings;
    run.history.push_back(std::make_shared<Snapshot>(std::move(past)));
  }
}

std::shared_ptr<const Record> read_contents(const GroupReader& group) {
  const Settings attributes = group.attributes();
  if (!attributes.contains(kContentsAttribute)) return std::make_shared<Record>(group.record());
  const auto listed = [contents = "\n" + attributes.text(kContentsAttribute)](const auto& name) {
    return contents.find("\n" + name + "\n") != std::string::npos;
  };
  const auto added = [&](const auto& entry) { return !listed(entry.first); };
  Record record = group.record(listed);
  std::erase_if(record.attributes.values, added);
  std::erase_if(record.matrices, added);
  std::erase_if(record.vectors, added);
  return std::make_shared<Record>(std::move(record));
}

bool has_run_format(const Settings& attributes) {
  return attributes.contains("format") && to_text(attributes.at("format")) == kRunFormat;
}

void check_format(const Settings& attributes) {
  if (!has_run_format(attributes)) {
    throw InputError(fmt::format(
        "It is an HDF5 file but not a run, whose root has the attribute format = {}.", kRunFormat));
  }
  const double version = attributes.number("format_version");
  if (version == kRunFormatVersion) return;
  throw InputError(fmt::format(
      "It has format version {}, and this program reads version {}.{}", version, kRunFormatVersion,
      version > kRunFormatVersion ? " Open it with a newer Patchscope." : ""));
}

Run read_run(const GroupReader& root, Reading reading) {
  const Settings attributes = root.attributes();
  check_format(attributes);
  Run run;
  read_field(attributes, "name", run.name);
  Snapshot latest = read_snapshot(root);
  latest.settings = read_settings(root, *latest.model);
  run.latest = std::make_shared<Snapshot>(std::move(latest));
  run.preprocess = std::make_shared<Preprocess>(read_preprocess(root, run.model()));
  if (root.contains("data")) read_data(root.group("data"), run);
  read_logs(root, run);
  run.likelihood = read_rows<LikelihoodPoint>(root, "likelihood");
  run.baselines = read_rows<Baseline>(root, "baselines");
  if (root.contains("curves")) run.curves = read_curves(root.group("curves"));
  if (root.contains("evaluation")) {
    run.evaluation =
        std::make_shared<StoredEvaluation>(read_evaluation(root.group("evaluation"), run));
  }
  if (root.contains("extras")) {
    const GroupReader extras = root.group("extras");
    for (const char* name : {kStackExtra, kClassificationExtra, kStarsExtra, kCoherenceExtra}) {
      if (extras.contains(name)) run.extras[name] = read_contents(extras.group(name));
    }
  }
  if (reading != Reading::latest && root.contains("history")) {
    read_history(root.group("history"), run);
  }
  if (reading == Reading::everything && root.contains("checkpoint")) {
    run.checkpoint = read_contents(root.group("checkpoint"));
  }
  if (reading == Reading::everything) run.additions = read_additions(root, run);
  return run;
}

}  // namespace

Run load_run(const fs::path& path, Reading reading) {
  try {
    if (access(path.c_str(), R_OK) != 0) throw InputError(std::strerror(errno) + std::string("."));
    if (!fs::is_regular_file(path)) throw InputError("It is not a file.");
    Run run = read_run(GroupReader(path), reading);
    if (run.name.empty()) run.name = path.stem().string();
    return run;
  } catch (const InputError& error) {
    throw InputError(fmt::format("Cannot open the run {}. {}", path.string(), error.what()));
  }
}

bool is_run_file(const fs::path& path) {
  try {
    return fs::is_regular_file(path) && has_run_format(GroupReader(path).attributes());
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace patchscope
