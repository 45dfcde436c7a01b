#pragma once

#include "core/config/schema.h"
#include "ui/state/workspace.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/notice.h"

namespace patchscope {

struct Study;

/// Every way in which a run comes into the workspace. Problems go to the notice.
class Opener : public QObject {
 public:
  Opener(Workspace& workspace, Notice& notice) : workspace_(workspace), notice_(notice) {}

  /// Whatever the user dropped or named: run files and a study are shown, a settings file is
  /// loaded, and the rest is data to train on, with `preset`.
  void open(const PathList& paths, const std::string& preset = {});
  void open_runs(const PathList& files);
  void open_study(const std::filesystem::path& folder);
  /// The runs and the study of LastRuns, with their comparison.
  void reopen_last_runs();
  /// As a copy, which cannot be saved over the original by accident.
  void open_example(const std::filesystem::path& file);
  /// Trains on the bundled photographs.
  Document* start_demo(const std::string& preset = {});
  /// Trains a field with the preset texture, with the colour and the scale that suit the first
  /// picture. `chosen` overrides those.
  void start_texture(const PathList& pictures, const std::vector<Layer>& chosen = {});
  /// Pauses the current run and goes on with a new one on its data, so that nothing is lost.
  Document* start_beside(const Settings& settings, const QString& name);
  /// Into the current run.
  void load_settings(const std::filesystem::path& file);
  /// Offers the unsaved work that an earlier process left, if there is any.
  void offer_recovery();

  Job* job() { return &reading_; }

 private:
  struct Found;

  void read(const std::function<Found()>& find);
  void show(const Found& found);
  /// A lone picture is taken for a texture if `layers`, or else the current run, are a field's.
  void start_on(const PathList& data, const std::vector<Layer>& layers);
  void show_study(const Study& study);
  Document* start_training(const Settings& settings, const PathList& data, const QString& name);
  Document* bring_forward(std::unique_ptr<Document> document);

  Workspace& workspace_;
  Notice& notice_;
  Job reading_;
};

}  // namespace patchscope
