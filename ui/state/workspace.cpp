#include "ui/state/workspace.h"

#include <algorithm>

#include "ui/state/open_study.h"

namespace patchscope {

void Workspace::set_current(Document* document) {
  if (document == current_) return;
  current_ = document;
  emit current_changed();
  follow_current();
}

Document* Workspace::add(std::unique_ptr<Document> document) {
  const QString stem = document->name();
  QString name = stem;
  for (int number = 2; std::ranges::count(documents_, name, &Document::name) > 0; ++number) {
    name = QStringLiteral("%1 %2").arg(stem, QString::number(number));
  }
  if (name != stem) document->rename(name);

  Document* added = documents_.emplace_back(document.release());
  added->setParent(this);
  connect(added, &Document::changed, this, [this, added] {
    if (added == current_) follow_current();
  });
  connect(added, &Document::forked, this, [this](const Trainable& copy) {
    set_current(add(std::make_unique<Document>(Origin{copy})));
  });
  emit this->added(added);
  emit documents_changed();
  if (!current_) set_current(added);
  return added;
}

void Workspace::close(Document* document) {
  if (std::erase(documents_, document) == 0) return;
  document->disconnect(this);
  if (document == current_) set_current(documents_.empty() ? nullptr : documents_.back());
  emit documents_changed();
  document->deleteLater();
}

void Workspace::set_study(std::unique_ptr<OpenStudy> study) {
  delete std::exchange(study_, study.release());
  if (study_) {
    study_->setParent(this);
    connect(study_, &OpenStudy::changed, this, &Workspace::study_changed);
  }
  emit study_changed();
}

std::vector<Run> Workspace::other_seeds(const Run& run) const {
  std::vector<Run> seeds;
  const auto consider = [&](const Run& other) {
    const auto is_another_seed = [&](const Run& seed) { return are_replicates(seed, other); };
    if (is_another_seed(run) && std::ranges::all_of(seeds, is_another_seed)) seeds.push_back(other);
  };
  for (const Document* document : documents_) {
    if (document->has_model()) consider(document->run());
  }
  if (!study_) return seeds;
  for (const TrialStatus& status : study_->statuses()) {
    if (status.state == TrialStatus::State::finished) consider(*status.run);
  }
  return seeds;
}

void Workspace::select(const Selection& selection) {
  if (selection == selection_) return;
  selection_ = selection;
  emit selection_changed();
}

void Workspace::select_filter(int bank, int filter) {
  Selection next = selection_;
  next.focus = filter < 0 ? Selection::Focus::none : Selection::Focus::filter;
  next.bank = bank;
  next.filter = filter;
  select(next);
}

void Workspace::select_group(int grouping, int group) {
  Selection next = selection_;
  next.focus = group < 0 ? Selection::Focus::none : Selection::Focus::group;
  next.grouping = grouping;
  next.group = group;
  select(next);
}

void Workspace::select_patch(int patch) {
  Selection next = selection_;
  next.patch = patch;
  select(next);
}

void Workspace::follow_current() {
  const int generation = current_ ? current_->generation() : 0;
  if (std::exchange(generation_, generation) != generation) select({});
  // A change of prior can take a grouping away.
  if (selection_.grouping > 0 &&
      selection_.grouping >= std::ssize(current_->shown()->model->groupings())) {
    select_group(0, -1);
  }
  emit changed();
}

}  // namespace patchscope

#include "moc_workspace.cpp"
