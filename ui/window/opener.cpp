#include "ui/window/opener.h"

#include <QDir>
#include <QImageReader>

#include "core/config/schema.h"
#include "core/data/pixelwise.h"
#include "core/data/texture_settings.h"
#include "core/data/whole_image.h"
#include "core/storage/run_file.h"
#include "ui/state/autosave.h"
#include "ui/state/file_watch.h"
#include "ui/state/open_study.h"
#include "ui/text.h"
#include "ui/window/last_runs.h"

namespace patchscope {
namespace {

bool is_settings_file(const std::filesystem::path& path) {
  return QFileInfo(path).suffix().toLower() == "toml";
}

QString name_for_data(const PathList& data) {
  const QFileInfo first(QDir::cleanPath(QFileInfo(data.front()).absoluteFilePath()));
  if (data.size() > 1) return first.dir().dirName();
  return first.isDir() ? first.fileName() : first.completeBaseName();
}

}  // namespace

/// What a background read came back with.
struct Opener::Found {
  struct Saved {
    Run run;
    std::filesystem::path file;  ///< Empty for a copy.
    std::filesystem::file_time_type written;
    std::shared_ptr<Autosave> autosave;
  };

  std::vector<Saved> runs;
  PathList data;
  std::vector<Layer> layers;
  QStringList problems;
  std::optional<Study> study;
  std::optional<LastRuns> last;  ///< If these are the runs that were open before.
  bool compares = false;         ///< Whether to turn to the Compare page.

  void add_study(const std::filesystem::path& folder) {
    try {
      study = patchscope::open_study(folder);
    } catch (const InputError& error) {
      problems << to_qt(error.what());
    }
  }

  /// One bad file does not stop the others.
  void add_run(const std::filesystem::path& file, const std::shared_ptr<Autosave>& autosave = {}) {
    try {
      std::error_code missing;  // load_run() has the better message for that.
      const auto written = std::filesystem::last_write_time(file, missing);
      runs.push_back({load_run(file), std::filesystem::absolute(file), written, autosave});
    } catch (const InputError& error) {
      problems << to_qt(error.what());
    }
  }
};

void Opener::open(const PathList& paths, const std::string& preset) {
  if (paths.empty()) return;
  if (paths.size() == 1 && is_settings_file(paths.front())) return load_settings(paths.front());
  read([paths, preset] {
    Found found;
    if (!preset.empty()) found.layers.push_back(preset_layer(preset));
    for (const std::filesystem::path& path : paths) {
      if (!QFileInfo(path).exists()) {
        found.problems << tr("There is no file or folder %1.").arg(to_qt(path.string()));
      } else if (is_settings_file(path)) {
        found.layers.push_back(read_settings_file(path));
      } else if (is_study(path)) {
        found.add_study(path);
      } else if (is_run_file(path)) {
        found.add_run(path);
      } else {
        found.data.push_back(std::filesystem::absolute(path));
      }
    }
    return found;
  });
}

void Opener::open_runs(const PathList& files) {
  if (files.empty()) return;
  read([files] {
    Found found;
    for (const std::filesystem::path& file : files) found.add_run(file);
    return found;
  });
}

void Opener::open_study(const std::filesystem::path& folder) {
  read([folder] {
    Found found;
    found.add_study(folder);
    return found;
  });
}

void Opener::reopen_last_runs() {
  read([last = LastRuns::recall()] {
    Found found{.last = last, .compares = last.files.size() > 1};
    for (const QString& file : last.files) found.add_run(file.toStdString());
    if (!last.study.isEmpty()) found.add_study(last.study.toStdString());
    return found;
  });
}

void Opener::show_study(const Study& study) {
  const OpenStudy* open = workspace_.study();
  std::error_code missing;
  if (!open || !equivalent(open->study().folder, study.folder, missing)) {
    workspace_.set_study(std::make_unique<OpenStudy>(study));
  }
  if (workspace_.current()) return emit workspace_.request_page(tr("Compare"));

  // The pages need a current run, so the study's first is opened as soon as it has one.
  auto* waiter = new QObject(workspace_.study());
  connect(workspace_.study(), &OpenStudy::changed, waiter, [this, waiter] {
    const OpenStudy& followed = *workspace_.study();
    const auto first = std::ranges::find_if(
        followed.statuses(), [](const TrialStatus& status) { return status.run.has_value(); });
    if (first == followed.statuses().end() && !workspace_.current()) return;
    followed.disconnect(waiter);
    if (workspace_.current()) return;
    notice_.clear();
    read([file = followed.study().run_file(first->trial)] {
      Found found{.compares = true};
      found.add_run(file);
      return found;
    });
  });
  notice_.inform(tr("The study %1 will show here as soon as one of its runs has been saved.")
                     .arg(workspace_.study()->name()));
  notice_.offer(tr("Train It Here"), [this] {
    if (workspace_.study()) workspace_.study()->work();
  });
}

void Opener::open_example(const std::filesystem::path& file) {
  read([file] { return Found{.runs = {{.run = load_run(file)}}}; });
}

void Opener::offer_recovery() {
  const std::vector<std::shared_ptr<Autosave>> lost = Autosave::abandoned();
  if (lost.empty()) return;
  notice_.inform(
      lost.size() == 1
          ? tr("Patchscope closed with an unsaved run, and has kept it.")
          : tr("Patchscope closed with %1 unsaved runs, and has kept them.").arg(lost.size()));
  notice_.offer(tr("Recover"), [this, lost] {
    read([lost] {
      Found found;
      for (const auto& autosave : lost) found.add_run(autosave->path(), autosave);
      return found;
    });
  });
  notice_.offer(tr("Discard"), [lost] {
    for (const auto& autosave : lost) autosave->keep(false);
  });
  notice_.offer(tr("Later"), nullptr);
}

void Opener::read(const std::function<Found()>& find) {
  reading_.start([find](const Progress&) { return find(); },
                 [this](const Found& found) { show(found); });
}

void Opener::show(const Found& found) {
  for (const Found::Saved& saved : found.runs) {
    const std::vector<Document*>& open = workspace_.documents();
    const auto same = std::ranges::find_if(open, [&saved](const Document* document) {
      return document->mirrors_file() && document->file() == saved.file;
    });
    if (same != open.end()) {
      workspace_.set_current(*same);
    } else if (saved.autosave) {
      bring_forward(std::make_unique<Document>(Origin{{saved.run}}, saved.autosave));
    } else {
      Document* document = bring_forward(std::make_unique<Document>(saved.run, saved.file));
      new FileWatch(*document, saved.written);
      if (!saved.file.empty()) remember_run(saved.file);
    }
  }
  if (found.study) show_study(*found.study);
  if (found.last) {
    for (Document* document : workspace_.documents()) {
      if (document->file() == found.last->current.toStdString()) workspace_.set_current(document);
    }
    workspace_.keep_comparison(found.last->comparison);
    emit workspace_.comparison_restored();
  }
  if (found.compares) emit workspace_.request_page(tr("Compare"));
  if (!found.data.empty()) start_on(found.data, found.layers);
  if (!found.problems.empty()) {
    notice_.warn(found.problems.join('\n'));
    notice_.offer(tr("Dismiss"), nullptr);
  }
}

void Opener::start_on(const PathList& data, const std::vector<Layer>& layers) {
  const Document* current = workspace_.current();
  const bool one_picture =
      data.size() == 1 && !QImageReader::imageFormat(to_qt(data[0].string())).isEmpty();
  const bool after_texture = layers.empty() && current && is_pixelwise(current->settings());
  if (one_picture && (after_texture || is_pixelwise(resolve(layers)))) {
    return start_texture(data, layers);
  }
  start_training(resolve(layers), data, name_for_data(data));
  if (!one_picture || !layers.empty()) return;
  notice_.inform(tr("This run models the picture’s small patches. A field can learn its texture."));
  notice_.offer(tr("Learn It as a Texture"), [this, data] { start_texture(data); });
  notice_.offer(tr("Dismiss"), nullptr);
}

Document* Opener::start_demo(const std::string& preset) {
  const std::string name = preset.empty() ? "demo" : preset;
  const Settings settings = preset_settings(name);
  return start_training(settings, {},
                        to_qt(std::ranges::find(presets(), name, &Preset::name)->title));
}

void Opener::start_texture(const PathList& pictures, const std::vector<Layer>& chosen) {
  if (pictures.empty()) return;
  reading_.start(
      [first = pictures.front(), chosen](const Progress&) {
        std::vector<Layer> layers{preset_layer("texture"),
                                  {"", texture_settings(load_whole_image(first).image)}};
        layers.insert(layers.end(), chosen.begin(), chosen.end());
        return resolve(layers);
      },
      [this, pictures](const Settings& settings) {
        start_training(settings, pictures, name_for_data(pictures));
        const std::int64_t factor = settings.integer("data.downscale");
        if (factor == 1) return;
        notice_.inform(tr("The field learns the picture at 1/%1 size, where its filters span the "
                          "texture’s elements. The Data page can change that.")
                           .arg(factor));
        notice_.offer(tr("Dismiss"), nullptr);
      });
}

Document* Opener::start_training(const Settings& settings, const PathList& data,
                                 const QString& name) {
  if (workspace_.current()) workspace_.current()->pause();
  auto document = std::make_unique<Document>(settings, DataPaths{.train = data});
  document->rename(name);
  Document* added = bring_forward(std::move(document));
  added->train();
  return added;
}

Document* Opener::start_beside(const Settings& settings, const QString& name) {
  Document* old = workspace_.current();
  const bool was_training = old->training();
  const bool untouched =
      !old->has_model() || (old->run().latest->iteration == 0 && !old->modified());
  auto document = std::make_unique<Document>(old->sibling(settings));
  document->rename(name);
  old->pause();
  Document* added = bring_forward(std::move(document));
  if (was_training) added->train();
  if (untouched) workspace_.close(old);
  return added;
}

void Opener::load_settings(const std::filesystem::path& file) {
  reading_.start([file](const Progress&) { return resolve({read_settings_file(file)}); },
                 [this, file](const Settings& settings) {
                   if (workspace_.current() && workspace_.current()->trainable()) {
                     workspace_.current()->set_all(settings, tr("Load Settings"));
                   } else {
                     start_training(settings, {}, to_qt(file.stem().string()));
                   }
                 });
}

Document* Opener::bring_forward(std::unique_ptr<Document> document) {
  Document* added = workspace_.add(std::move(document));
  workspace_.set_current(added);
  return added;
}

}  // namespace patchscope
