#include "ui/export/animation.h"

#include <fmt/format.h>

#include <QFile>
#include <QProcess>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/export/extension.h"
#include "core/export/numbered_files.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/grid.h"
#include "ui/figures/views/learning_views.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

constexpr int kWaitForEncoderMs = 50;

std::vector<SnapshotPtr> moments_to_show(const Run& run, int most) {
  std::vector<SnapshotPtr> all = run.history;
  if (all.empty() || all.back()->iteration < run.latest->iteration) all.push_back(run.latest);
  if (all.size() < 2) throw InputError("This run has no history to animate. Train it first.");
  if (most < 2 || most >= std::ssize(all)) return all;
  std::vector<SnapshotPtr> chosen(most);
  for (int i = 0; i < most; ++i) chosen[i] = all[i * (all.size() - 1) / (most - 1)];
  return chosen;
}

/// Feeds frames of one size to ffmpeg.
class VideoEncoder {
 public:
  VideoEncoder(const fs::path& file, const fs::path& named, QSize size, double rate,
               std::stop_token stop)
      : named_(named), progress_{std::move(stop)} {
    QStringList arguments{"-loglevel",
                          "error",
                          "-y",
                          "-f",
                          "rawvideo",
                          "-pixel_format",
                          "rgb0",
                          "-video_size",
                          QString("%1x%2").arg(size.width()).arg(size.height()),
                          "-framerate",
                          QString::number(rate),
                          "-i",
                          "pipe:0"};
    const std::string extension = require_extension(named, video_extensions());
    if (extension == ".gif") {
      arguments << "-vf"
                << "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none";
    } else {
      // Players want 4:2:0 colour, and that wants even sides.
      arguments << "-vf"
                << "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0"
                << "-pix_fmt"
                << "yuv420p"
                << "-crf"
                << "16";
      if (extension == ".webm")
        arguments << "-b:v"
                  << "0"
                  << "-cpu-used"
                  << "4";
    }
    process_.start("ffmpeg", arguments << "file:" + QFile::decodeName(file.c_str()));
    if (!process_.waitForStarted(-1)) {
      throw InputError(
          "A video needs the program ffmpeg. Install it, or name a folder for numbered frames.");
    }
  }
  VideoEncoder(const VideoEncoder&) = delete;
  VideoEncoder& operator=(const VideoEncoder&) = delete;
  ~VideoEncoder() {
    process_.kill();
    process_.waitForFinished();
  }

  void add(const QImage& frame) {
    const QImage bytes = frame.convertToFormat(QImage::Format_RGBX8888);
    process_.write(reinterpret_cast<const char*>(bytes.constBits()), bytes.sizeInBytes());
    while (process_.bytesToWrite() > 0) {
      progress_.check();
      process_.waitForBytesWritten(kWaitForEncoderMs);
      if (process_.state() == QProcess::NotRunning) return finish();
    }
  }

  void finish() {
    process_.closeWriteChannel();
    while (process_.state() != QProcess::NotRunning) {
      progress_.check();
      process_.waitForFinished(kWaitForEncoderMs);
    }
    // Ctrl+C in a terminal reaches ffmpeg too.
    progress_.check();
    // ffmpeg may exit with 0 after it failed to write the file's end.
    const QByteArray complaint = process_.readAllStandardError().trimmed();
    if (process_.exitStatus() == QProcess::NormalExit && process_.exitCode() == 0 &&
        complaint.isEmpty())
      return;
    throw InputError(fmt::format("Cannot write {}: ffmpeg failed. {}", named_.string(),
                                 complaint.split('\n').front().toStdString()));
  }

 private:
  fs::path named_;
  Progress progress_;
  QProcess process_;
};

}  // namespace

const std::vector<std::string>& video_extensions() {
  static const std::vector<std::string> kExtensions{".mp4", ".webm", ".gif"};
  return kExtensions;
}

std::vector<std::string> usual_animated_views(const Scene& scene) {
  const std::vector<View> views = views_of(scene);
  std::vector<std::string> names{views.front().name};
  const auto groups = std::ranges::find_if(
      views, [](const View& view) { return view.name.starts_with("groups-"); });
  if (groups != views.end()) names.push_back(groups->name);
  return names;
}

int write_animation(const fs::path& path, Scene scene, const Animation& animation,
                    const Progress& progress) {
  const std::vector<SnapshotPtr> moments = moments_to_show(scene.run, animation.frames);
  const int count = static_cast<int>(moments.size());
  if (path.has_extension()) {
    require_extension(path, video_extensions());
    require_writable(path);
  }
  if (std::ranges::count(animation.views, "likelihood") > 0) {
    scene = with_likelihood_curve(scene, progress.part(0, 0));
  }

  const auto figure_at = [&](int index) {
    scene.snapshot = moments[index];
    const FigurePtr views = draw_views(scene, animation.views, animation.columns, {progress.stop});
    const QString clock = QString("Iteration %1, %2 s")
                              .arg(scene.snapshot->iteration)
                              .arg(scene.snapshot->seconds, 0, 'f', 1);
    return make_figure(Grid{.panels = {{views, clock}}});
  };
  // Every frame takes the size of the last.
  PrintFormat format = animation.format;
  format.height_mm = printed_size(*figure_at(count - 1), format, false).height();

  if (!path.has_extension()) {
    NumberedFiles files(path, "frame", count);
    for (int i = 0; i < count; ++i) {
      progress.report(1.0 * i / count);
      files.add(i, render_png(*figure_at(i), format, {progress.stop}).toStdString());
    }
    files.commit();
    return count;
  }
  write_atomically(path, [&](const fs::path& temporary) {
    std::optional<VideoEncoder> encoder;
    for (int i = 0; i < count; ++i) {
      progress.report(1.0 * i / count);
      const QImage frame = render_image(*figure_at(i), format, {progress.stop});
      if (!encoder)
        encoder.emplace(temporary, path, frame.size(), animation.frames_per_second, progress.stop);
      encoder->add(frame);
    }
    encoder->finish();
  });
  return count;
}

}  // namespace patchscope
