#include "app/qt/figure_options.h"

#include <array>
#include <clocale>

#include "core/storage/run_file.h"

namespace patchscope {

std::unique_ptr<QApplication> offscreen_application() {
  // Qt keeps these for the life of the application.
  static int count = 1;
  static std::array<char, 11> name{"patchscope"};
  static std::array<char*, 2> arguments{name.data(), nullptr};
  qputenv("QT_QPA_PLATFORM", "offscreen");
  // A desktop's theme would look for a display, and its scaling has no say in a file.
  for (const char* variable :
       {"QT_QPA_PLATFORMTHEME", "QT_STYLE_OVERRIDE", "QT_SCALE_FACTOR", "QT_FONT_DPI"})
    qunsetenv(variable);
  // Qt warns of a locale that is not UTF-8, and of a missing runtime folder, but needs neither.
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type == QtFatalMsg) std::fprintf(stderr, "%s\n", qPrintable(message));
  });
  auto application = std::make_unique<QApplication>(count, arguments.data());
  qInstallMessageHandler(nullptr);
  std::setlocale(LC_NUMERIC, "C");
  return application;
}

void FigureOptions::declare(Options& options) {
  constexpr double kMostIndex = 1e9;
  options.add_run_file(&run);
  options.add("views", &views, "Views by name; several make one lettered figure")
      .value_name("VIEW");
  options.add("--columns", &columns, "How many views stand side by side")
      .value_name("N")
      .range(1, 26);

  options.add("--width-mm", &format.width_mm, "Width")
      .value_name("W")
      .range(PrintFormat::kLeastMm, PrintFormat::kMostMm)
      .show_default();
  options.add("--height-mm", &format.height_mm, "Height (default: what suits the figure)")
      .value_name("H")
      .range(PrintFormat::kLeastMm, PrintFormat::kMostMm);
  options.add("--dpi", &format.dpi, "Resolution of a PNG or a video")
      .value_name("N")
      .range(PrintFormat::kLeastDpi, PrintFormat::kMostDpi)
      .show_default();
  options.add("--font-size", &format.font_pt, "In points")
      .value_name("PT")
      .range(PrintFormat::kLeastPt, PrintFormat::kMostPt)
      .show_default();
  options.add("--dark", &format.dark, "On a dark background");

  options.add("--groups", &chosen_.groups, "Which groups to show, from 0")
      .value_name("G")
      .range(0, kMostIndex);
  options.add("--filter", &chosen_.filter, "Which filter to show, from 0")
      .value_name("F")
      .range(0, kMostIndex);
  options.add("--patch", &chosen_.patch, "Which of the run's patches to show, from 0")
      .value_name("P")
      .range(0, kMostIndex);
  options.add("--count", &chosen_.count, "How many samples, patches or groups to show")
      .value_name("N")
      .range(1, ViewOptions::kMostCount);
  options.add("--seed", &chosen_.seed, "For samples").value_name("N").range(0, 1.8e19);
  options.add("--as", &role_, "Show vectors de-whitened (basis) or as weights on pixels (filter)")
      .choices({"basis", "filter"});
  options.add("--contrast", &contrast_, "Scale each tile alone, or all alike")
      .choices({"tile", "shared"});
  options.add("--equal-contrast", &chosen_.equal_contrast,
              "Show a group's members at full contrast, over weight bars");
  options.add("--latents", &latents_, "Show a patch's posterior mean (default) or mode")
      .choices({"mean", "mode"});
  options.add("--with", &others_, "More runs, for the views that set models side by side")
      .value_name("RUN.h5");
}

Scene FigureOptions::scene() const {
  Scene scene{.run = load_run(run, Reading::for_viewing), .options = chosen_};
  if (!role_.empty()) scene.options.role = role_ == "basis" ? BankRole::basis : BankRole::filter;
  if (latents_ == "mode") scene.options.encoding = Encoding::mode;
  if (!contrast_.empty())
    scene.options.contrast = contrast_ == "tile" ? Contrast::per_tile : Contrast::shared;
  for (const std::filesystem::path& other : others_)
    scene.others.push_back(load_run(other, Reading::latest));
  return scene;
}

}  // namespace patchscope
