#include <QElapsedTimer>
#include <QUndoStack>

#include "core/config/schema.h"
#include "ui/state/document.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kGestureMs = 700;

/// One step to undo. Quick changes of one number, as a slider makes, merge into one.
class SettingsEdit : public QUndoCommand {
 public:
  SettingsEdit(const QString& description, Settings before, Settings after, bool merges,
               std::function<void(const Settings&)> apply)
      : QUndoCommand(description),
        before_(std::move(before)),
        after_(std::move(after)),
        merges_(merges),
        apply_(std::move(apply)) {
    age_.start();
  }

  void undo() override { apply_(before_); }
  void redo() override { apply_(after_); }
  int id() const override { return merges_ ? 1 : -1; }

  bool mergeWith(const QUndoCommand* later) override {
    if (later->text() != text() || age_.restart() > kGestureMs) return false;
    after_ = static_cast<const SettingsEdit*>(later)->after_;
    setObsolete(after_ == before_);
    return true;
  }

 private:
  Settings before_;
  Settings after_;
  bool merges_;
  std::function<void(const Settings&)> apply_;
  QElapsedTimer age_;
};

}  // namespace

bool Document::needs_reset() const { return settings_ != applied_ || paths_ != run_.data; }

void Document::set(const std::string& key, const Value& value) {
  const Settings next = with_value(settings_, key, value);
  if (next == settings_) return;
  const Setting& setting = declaration(next.text("model.kind"), key);
  const bool slides = setting.high > setting.low;
  undo_->push(new SettingsEdit(to_qt(setting.label), settings_, next, slides,
                               [this](const Settings& settings) { apply(settings); }));
}

void Document::set_all(const Settings& settings, const QString& description) {
  if (settings == settings_) return;
  undo_->push(new SettingsEdit(description, settings_, settings, false,
                               [this](const Settings& chosen) { apply(chosen); }));
}

void Document::set_data_paths(const DataPaths& paths) {
  paths_ = paths;
  emit changed();
}

void Document::apply(const Settings& settings) {
  settings_ = settings;
  const std::string& kind = settings_.text("model.kind");
  if (kind == applied_.text("model.kind") && trainable() && (has_model() || loading_.busy())) {
    for (const Setting& setting : declarations(kind)) {
      const Value& value = settings_.at(setting.key);
      if (!setting.live || value == applied_.at(setting.key)) continue;
      applied_.set(setting.key, value);
      command([key = setting.key, value](Runner& runner) { runner.change(key, value); });
    }
  }
  emit changed();
}

void Document::adopt_live_settings() {
  if (!has_model()) return;
  applied_ = run_.settings();
  const std::string& kind = applied_.text("model.kind");
  if (kind != settings_.text("model.kind")) return;
  for (const Setting& setting : declarations(kind)) {
    if (setting.live) settings_.set(setting.key, applied_.at(setting.key));
  }
}

}  // namespace patchscope
