// Trains in the real window for a long time.
//
//   window_soak [--minutes M]     with random live changes and page switches
//   window_soak --undisturbed     with none, and then one change to a bilinear model's prior
//
// Give it a display, or QT_QPA_PLATFORM=offscreen. It exits with 1 if a target is missed.

#include <unistd.h>

#include <QtWidgets>
#include <fstream>
#include <random>

#include "core/config/schema.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/bench/waiting.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"

namespace patchscope {
namespace {

/// Anywhere in the setting's range, as a careless hand on the slider would choose.
Value random_value(const Setting& setting, std::mt19937& random) {
  if (std::holds_alternative<bool>(setting.initial)) return random() % 4 == 0;
  if (!setting.choices.empty()) return setting.choices[random() % setting.choices.size()];
  const double share = std::uniform_real_distribution()(random);
  const double value = setting.logarithmic && setting.low > 0
                           ? setting.low * std::pow(setting.high / setting.low, share)
                           : std::lerp(setting.low, setting.high, share);
  return std::holds_alternative<double>(setting.initial) ? value : std::round(value);
}

void act_at_random(MainWindow& window, Workspace& workspace, std::mt19937& random) {
  Document& document = *workspace.current();
  const Model& model = *document.shown()->model;
  std::vector<Setting> live = declarations(model.kind());
  std::erase_if(live, [](const Setting& setting) { return !setting.live; });
  auto* tabs = window.findChild<QTabBar*>("pages");
  auto* history = window.findChild<QSlider*>("history");
  switch (random() % 8) {
    case 0: {
      const Setting& setting = live[random() % live.size()];
      document.set(setting.key, random_value(setting, random));
      break;
    }
    case 1:
      document.undo();
      break;
    case 2:
      workspace.select_filter(0, random() % model.banks()[0].vectors.rows());
      break;
    case 3:
      if (const auto groupings = model.groupings(); !groupings.empty()) {
        const int grouping = random() % groupings.size();
        workspace.select_group(grouping, random() % groupings[grouping].weights.rows());
      }
      break;
    case 4:
      history->setValue(random() % (2 * history->maximum() + 1));
      break;
    default:
      if (const int index = random() % tabs->count(); tabs->isTabVisible(index)) {
        tabs->setCurrentIndex(index);
      }
  }
  if (!document.training()) document.train();
}

bool all_finite(const Record& record) {
  return std::ranges::all_of(record.matrices, [](const auto& entry) {
    return std::ranges::all_of(entry.second.values(), [](float x) { return std::isfinite(x); });
  });
}

double resident_megabytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE) / 1e6;
}

bool steer_at_random(MainWindow& window, Workspace& workspace, int minutes) {
  Document& document = *workspace.current();
  int problems = 0;
  QObject::connect(&document, &Document::problem, &window, [&problems](const QString& message) {
    ++problems;
    fmt::print("  {}\n", message.toStdString());
  });
  std::mt19937 random(1);
  std::vector<double> memory;
  int broken = 0;
  for (int minute = 1; minute <= minutes; ++minute) {
    double peak = 0;
    for (const QDeadlineTimer end(60'000); !end.hasExpired(); pass_time(0.4)) {
      act_at_random(window, workspace, random);
      broken += all_finite(document.run().model().record()) ? 0 : 1;
      peak = std::max(peak, resident_megabytes());
    }
    memory.push_back(peak);
    fmt::print("minute {}: iteration {}, {} changes, {} problems, {:.0f} MB\n", minute,
               document.run().latest->iteration, document.run().changes.size(), problems, peak);
    std::fflush(stdout);
  }
  const auto middle = memory.begin() + (minutes + 1) / 2;
  const double growth = std::ranges::max(memory) / *std::max_element(memory.begin(), middle) - 1;
  const bool finite = report("Looks at a model that was not finite", broken, 0, false);
  return report("Growth of peak memory in the second half, %", 100 * growth, 10, false) && finite;
}

/// How far Ψ goes in the next 300 steps, as a percentage of its norm.
double movement(const Document& document) {
  const SnapshotPtr first = document.run().latest;
  milliseconds_until([&] { return document.run().latest->iteration > first->iteration + 300; });
  const Matrix before = first->model->record().matrix("Psi");
  Matrix change = document.run().model().record().matrix("Psi");
  add_scaled(change.values(), before.values(), -1);
  return 100 * norm(change.values()) / norm(before.values());
}

bool leave_undisturbed(Document& document, int minutes) {
  double best = -std::numeric_limits<double>::infinity();
  double fall = 0;
  for (int minute = 1; minute <= minutes; ++minute) {
    pass_time(60);
    if (document.run().likelihood.empty()) continue;
    const LikelihoodPoint point = document.run().likelihood.back();
    best = std::max(best, point.mean);
    fall = best - point.mean;
    fmt::print("minute {}: iteration {}, {:.2f} nats, {:.0f} MB\n", minute, point.iteration,
               point.mean, resident_megabytes());
    std::fflush(stdout);
  }
  const double drift = movement(document);
  document.set("model.prior", "exponential");
  const double answer = movement(document);
  fmt::print("Ψ moved by {:.1f}% before the change of prior, and {:.1f}% after\n", drift, answer);
  const bool steady = report("Nats below the best at the end", fall, 1, false);
  return report("Movement after the change over that before", answer / drift, 3, true) && steady;
}

}  // namespace
}  // namespace patchscope

int main(int argc, char** argv) {
  using namespace patchscope;
  const QApplication application(argc, argv);
  QStandardPaths::setTestModeEnabled(true);
  QCommandLineParser options;
  options.addHelpOption();
  options.addOptions({{"preset", "The settings to train with.", "NAME", "demo"},
                      {"data", "What to train on; by default, the bundled photographs.", "PATH"},
                      {"minutes", "How long to train for.", "M", "60"},
                      {"undisturbed", "Change nothing until the end."}});
  options.process(application);
  DataPaths paths;
  if (options.isSet("data")) paths.train.emplace_back(options.value("data").toStdString());

  apply_theme(Theme::light);
  const auto finish_jobs = qScopeGuard(wait_for_jobs);
  Workspace workspace;
  MainWindow window(workspace);
  window.resize(1280, 720);
  window.show();
  const ThreadLimit as_in_the_program(1);
  Document& document = *workspace.add(std::make_unique<Document>(
      resolve({preset_layer(options.value("preset").toStdString())}), paths));
  start_training(document);
  const int minutes = options.value("minutes").toInt();
  const bool met = options.isSet("undisturbed") ? leave_undisturbed(document, minutes)
                                                : steer_at_random(window, workspace, minutes);
  return met ? 0 : 1;
}
