#include "ui/window/launch.h"

#include <QApplication>
#include <QScopeGuard>
#include <iostream>

#include "core/config/schema.h"
#include "core/numeric/parallel.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"

namespace patchscope {

int launch_window(int& argc, char** argv, const Launch& launch) {
#ifndef Q_OS_MACOS  // Which names its display in no variable.
  if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                          qEnvironmentVariableIsEmpty)) {
    throw InputError(
        "There is no display for the window. The subcommands need none: see patchscope --help.");
  }
#endif
  // An unknown preset is a mistake on the command line, and is reported there.
  preset_settings(launch.preset);

  QApplication application(argc, argv);
  QApplication::setOrganizationName("patchscope");
  QApplication::setApplicationName("patchscope");
  QApplication::setDesktopFileName("patchscope");
  apply_theme(preferred_theme());
  // The little arithmetic that this thread does is not worth waking a team for.
  const ThreadLimit limit(1);

  const auto finish_jobs = qScopeGuard(wait_for_jobs);
  Workspace workspace;
  MainWindow window(workspace);
  window.opener().offer_recovery();
  if (!launch.paths.empty()) {
    window.opener().open(launch.paths, launch.preset);
  } else if (launch.demo || !launch.preset.empty()) {
    window.opener().start_demo(launch.preset);
  }
  window.show();

  bool signalled = false;
  const std::stop_callback on_signal(launch.stop, [&application, &signalled] {
    QMetaObject::invokeMethod(
        &application,
        [&signalled] {
          signalled = true;
          QApplication::exit();
        },
        Qt::QueuedConnection);
  });
  const int status = QApplication::exec();
  if (signalled) {
    for (Document* document : workspace.documents()) {
      if (document->rescue())
        std::cerr << "patchscope: kept an unsaved run, to be recovered at the next start.\n";
    }
  }
  return status;
}

}  // namespace patchscope
