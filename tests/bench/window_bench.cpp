// Measures the real window while it trains on the bundled photographs.
//
//   window_bench [--preset NAME] [--set KEY=VALUE]... [--seconds S]
//
// Give it a display, or QT_QPA_PLATFORM=offscreen. It exits with 1 if a target is missed.

#include <fmt/format.h>

#include <QtWidgets>

#include "core/config/schema.h"
#include "core/numeric/parallel.h"
#include "tests/bench/waiting.h"
#include "ui/export/figure_dialog.h"
#include "ui/pages/figure_view.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/page_stack.h"

namespace patchscope {
namespace {

constexpr double kFrameMs = 16;

double thread_cpu_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e3 * time.tv_sec + time.tv_nsec / 1e6;
}

/// Times every event, and counts the new pictures that one view paints.
class TimedApplication : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (QThread::currentThread() != thread()) return QApplication::notify(receiver, event);
    if (receiver == watched && event->type() == QEvent::Paint && watched->figure() != painted_) {
      painted_ = watched->figure();
      ++refreshes;
    }
    // The receiver may not outlive its event.
    const int type = event->type();
    const QString target =
        verbose ? receiver->metaObject()->className() + (" " + receiver->objectName()) : QString();
    QElapsedTimer clock;
    clock.start();
    const double cpu_before = thread_cpu_ms();
    const bool handled = QApplication::notify(receiver, event);
    const double taken = cpu_time ? thread_cpu_ms() - cpu_before : elapsed_ms(clock);
    longest_ms = std::max(longest_ms, taken);
    if (verbose && taken > kFrameMs / 2)
      fmt::print("  {:6.1f} ms: event {} of {}\n", taken, type, target.toStdString());
    return handled;
  }

  bool cpu_time = false;
  bool verbose = false;
  FigureView* watched = nullptr;
  int refreshes = 0;
  double longest_ms = 0;

 private:
  FigurePtr painted_;
};

double steps_per_second(const Snapshot& from, const Snapshot& to) {
  return (to.iteration - from.iteration) / (to.seconds - from.seconds);
}

/// Over the same span of a run as the window's is measured.
double headless_speed(const Settings& settings, double warm_up, double seconds) {
  Runner runner(new_run(settings, {}));
  Run run;
  const auto after = [&](double wait) {
    pass_time(wait);
    runner.poll(run);
    return run.latest;
  };
  runner.train();
  const SnapshotPtr first = after(warm_up);
  return steps_per_second(*first, *after(seconds));
}

double slowest_change(Document& document) {
  const double sigma = document.settings().number("model.sigma");
  double slowest = 0;
  for (int i = 1; i <= 10; ++i) {
    document.set("model.sigma", sigma * (1 + 0.01 * i));
    slowest = std::max(slowest, milliseconds_until([&document] {
                         return document.shown()->settings == document.settings();
                       }));
    pass_time(0.2);
  }
  return slowest;
}

/// From the selection until the visible pages have taken it up and are painted.
double slowest_selection(Workspace& workspace) {
  double slowest = 0;
  for (int filter = 0; filter < 10; ++filter) {
    QElapsedTimer clock;
    clock.start();
    workspace.select_filter(0, filter);
    for (int pass = 0; pass < 3; ++pass) QApplication::processEvents();
    slowest = std::max(slowest, elapsed_ms(clock));
    pass_time(0.2);
  }
  return slowest;
}

template <typename Widget>
QList<Widget*> visible(const QWidget& parent) {
  QList<Widget*> all = parent.findChildren<Widget*>();
  all.removeIf([](const Widget* widget) { return !widget->isVisible(); });
  return all;
}

/// Moves the sliders of a page, and zooms each of its pictures in and out.
void handle_controls(const QWidget& page) {
  for (int step = 0; step < 6; ++step) {
    for (QSlider* slider : visible<QSlider>(page)) {
      slider->triggerAction(step % 2 == 0 ? QSlider::SliderPageStepSub
                                          : QSlider::SliderPageStepAdd);
      pass_time(0.01);
    }
    for (FigureView* view : visible<FigureView>(page)) {
      const QPointF middle = view->rect().center();
      const QPoint turn(0, step < 3 ? 240 : -240);
      QApplication::postEvent(
          view, new QWheelEvent(middle, middle, {}, turn, {}, {}, Qt::NoScrollPhase, false));
    }
    pass_time(0.05);
  }
}

bool time_every_page(TimedApplication& application, MainWindow& window) {
  bool met = true;
  const auto time = [&](const QString& name, const QWidget& shown) {
    pass_time(2);
    handle_controls(shown);
    met &= report(fmt::format("Longest event on {}, ms", name.toStdString()),
                  std::exchange(application.longest_ms, 0), kFrameMs, false);
  };
  auto* tabs = window.findChild<QTabBar*>("pages");
  application.longest_ms = 0;
  for (int index = 1; index < tabs->count(); ++index) {
    if (!tabs->isTabVisible(index)) continue;
    tabs->setCurrentIndex(index);
    const QWidget& page = static_cast<PageStack*>(tabs->parent())->current();
    time(tabs->tabText(index), page);
    for (QTabWidget* inner : visible<QTabWidget>(page)) {
      for (int tab = 1; tab < inner->count(); ++tab) {
        if (!inner->isTabVisible(tab)) continue;
        inner->setCurrentIndex(tab);
        time(inner->tabText(tab), page);
      }
    }
  }
  tabs->setCurrentIndex(0);
  pass_time(1);
  QTimer::singleShot(0, window.findChild<QAction*>("export-figure"), &QAction::trigger);
  time("opening the export dialog", QWidget());
  auto* views = window.findChild<FigureDialog*>()->findChild<QListWidget*>();
  for (int row = 0; row < 10; ++row) {
    QTimer::singleShot(150 * row, views, [views, row] {
      views->setCurrentRow(row, QItemSelectionModel::ClearAndSelect);
    });
  }
  time("export previews", QWidget());
  return met;
}

bool measure(TimedApplication& application, MainWindow& window, Workspace& workspace,
             const Settings& settings, double seconds) {
  constexpr double kWarmUp = 3;
  const double headless = headless_speed(settings, kWarmUp, seconds);
  const ThreadLimit as_in_the_program(1);
  Document& document = *workspace.add(std::make_unique<Document>(settings, DataPaths{}));
  start_training(document);
  pass_time(kWarmUp);

  application.watched = window.findChild<FigureView*>("overview-filters");
  application.longest_ms = 0;
  const SnapshotPtr first = document.shown();
  const double cpu_before = thread_cpu_ms();
  pass_time(seconds);
  fmt::print("The window's thread takes {:.1f} ms of CPU a refresh\n",
             (thread_cpu_ms() - cpu_before) / application.refreshes);
  const double speed = steps_per_second(*first, *document.shown());
  fmt::print("{:.1f} steps/s with the window, and {:.1f} without\n", speed, headless);
  bool met = report("Share of the headless speed, %", 100 * speed / headless, 85, true);
  met &= report("Refreshes a second", application.refreshes / seconds, 10, true);
  met &= report("Longest event on Overview, ms", application.longest_ms, kFrameMs, false);
  met &= report("Slowest of 10 changes of σ, ms", slowest_change(document), 200, false);
  met &= report("Slowest of 10 selections, ms", slowest_selection(workspace), 100, false);

  return time_every_page(application, window) && met;
}

}  // namespace
}  // namespace patchscope

int main(int argc, char** argv) {
  using namespace patchscope;
  TimedApplication application(argc, argv);
  QStandardPaths::setTestModeEnabled(true);
  QCommandLineParser options;
  options.addHelpOption();
  options.addOptions({{"preset", "The settings to train with.", "NAME", "demo"},
                      {"set", "Overrides one of them.", "KEY=VALUE"},
                      {"seconds", "How long to measure the speed for.", "S", "20"},
                      {"verbose", "Name each event that takes over half a frame."},
                      {"cpu-time", "Time events by the CPU that they use, for a busy machine."}});
  options.process(application);
  application.verbose = options.isSet("verbose");
  application.cpu_time = options.isSet("cpu-time");
  std::vector<std::string> assignments;
  for (const QString& text : options.values("set")) assignments.push_back(text.toStdString());
  const Settings settings =
      resolve({preset_layer(options.value("preset").toStdString()), assignment_layer(assignments)});

  apply_theme(Theme::light);
  const auto finish_jobs = qScopeGuard(wait_for_jobs);
  Workspace workspace;
  MainWindow window(workspace);
  window.resize(1280, 720);
  window.show();
  const bool met =
      measure(application, window, workspace, settings, options.value("seconds").toDouble());
  return met ? 0 : 1;
}
