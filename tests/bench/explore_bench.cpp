// Times a selection and a latent slider in the real window, until the result is painted.
//
//   explore_bench RUN.h5 [--train]
//
// Give it a display, or QT_QPA_PLATFORM=offscreen. It exits with 1 if a median misses its target.

#include <fmt/format.h>

#include <QtWidgets>

#include "core/storage/run_file.h"
#include "ui/pages/figure_view.h"
#include "ui/pages/patch/latent_sliders.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"

namespace patchscope {
namespace {

constexpr int kTrials = 21;

void wait_until(const std::function<bool()>& condition) {
  while (!condition()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void idle(int milliseconds) {
  QEventLoop loop;
  QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
  loop.exec();
}

/// From `act` until every one of the named views has painted a new figure.
bool time_action(QWidget& window, std::string_view what, double target_ms, const QStringList& names,
                 const std::function<void(int)>& act) {
  std::vector<FigureView*> views;
  act(kTrials);
  idle(1000);
  for (FigureView* view : window.findChildren<FigureView*>()) {
    if (view->isVisible() && names.contains(view->objectName())) views.push_back(view);
  }
  if (std::ssize(views) != names.size()) qFatal("This run lacks one of the views.");
  wait_until([&] {
    return std::ranges::all_of(views, [](FigureView* view) { return view->figure() != nullptr; });
  });

  std::vector<double> times;
  for (int trial = 0; trial < kTrials; ++trial) {
    idle(200);
    std::map<FigureView*, FigurePtr> before;
    for (FigureView* view : views) before[view] = view->figure();
    QElapsedTimer clock;
    clock.start();
    act(trial);
    wait_until([&] {
      return std::ranges::all_of(views,
                                 [&](FigureView* view) { return view->figure() != before[view]; });
    });
    QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
    times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
  }
  std::ranges::sort(times);
  const double median = times[kTrials / 2];
  fmt::print("{:<18} median {:6.1f} ms, worst {:6.1f}   ≤ {:g}{}\n", what, median, times.back(),
             target_ms, median <= target_ms ? "" : "   MISSED");
  return median <= target_ms;
}

bool time_pages(QWidget& window, Workspace& workspace) {
  emit workspace.request_page("Filters");
  bool met = time_action(window, "Select a filter", 100, {"filter", "spectrum", "filter-patches"},
                         [&](int trial) { workspace.select_filter(0, trial); });
  emit workspace.request_page("Groups");
  met &= time_action(window, "Select a group", 100, {"group-positions", "members", "group-patches"},
                     [&](int trial) { workspace.select_group(0, trial); });
  emit workspace.request_page("Patch");
  met &= time_action(window, "Select a patch", 100, {"reconstruction"},
                     [&](int trial) { workspace.select_patch(trial); });
  auto* slider = window.findChild<LatentSliders*>()->findChild<QSlider*>();
  met &= time_action(window, "Move a slider", 1000.0 / 60, {"reconstruction"}, [&](int trial) {
    slider->setValue(slider->maximum() * (trial + 1) / (kTrials + 2));
  });
  return met;
}

}  // namespace
}  // namespace patchscope

int main(int argc, char** argv) {
  using namespace patchscope;
  const QApplication application(argc, argv);
  QStandardPaths::setTestModeEnabled(true);
  QCommandLineParser options;
  options.addHelpOption();
  options.addPositionalArgument("RUN.h5", "A run with groups and latents.");
  options.addOption({"train", "Measure while the run trains on."});
  options.process(application);
  if (options.positionalArguments().size() != 1) options.showHelp(2);

  apply_theme(Theme::light);
  const auto finish_jobs = qScopeGuard(wait_for_jobs);
  Workspace workspace;
  MainWindow window(workspace);
  window.resize(1280, 720);
  window.show();
  const Run run = load_run(options.positionalArguments().front().toStdString());
  Document* document = workspace.add(std::make_unique<Document>(run, ""));
  if (options.isSet("train")) {
    document->train();
    wait_until([&] { return document->run().latest->iteration > run.latest->iteration; });
  }
  return time_pages(window, workspace) ? 0 : 1;
}
