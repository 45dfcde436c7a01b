#include "app/command.h"
#include "app/qt/figure_options.h"
#include "ui/export/animation.h"

namespace patchscope {
namespace {

class AnimateCommand : public Command {
 public:
  void declare(Options& options) override {
    figure_.format.dpi = Animation::kUsualDpi;
    figure_.declare(options);
    options.add("--frames", &animation_.frames, "At most this many (default: the whole history)")
        .value_name("N")
        .range(2, 1e6);
    options.add("--fps", &animation_.frames_per_second, "Frames a second")
        .value_name("N")
        .range(0.1, 120)
        .show_default();
    options.add_output("--out", &out_, "A .mp4, .webm or .gif file, or a folder for numbered PNGs")
        .required();
  }

  Report run(Console& console) override {
    const Scene scene = figure_.scene();
    const auto application = offscreen_application();
    animation_.views = figure_.views.empty() ? usual_animated_views(scene) : figure_.views;
    animation_.columns = figure_.columns;
    animation_.format = figure_.format;
    const int frames = write_animation(out_, scene, animation_, console.progress("Drawing"));
    return {.json = {{"out", out_.string()}, {"views", animation_.views}, {"frames", frames}}};
  }

 private:
  FigureOptions figure_;
  Animation animation_;
  std::filesystem::path out_;
};

const bool kAnimateEnrolled =
    enrol<AnimateCommand>("animate", "Play a run's history into a video or numbered frames");

}  // namespace
}  // namespace patchscope
