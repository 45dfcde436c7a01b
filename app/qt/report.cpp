#include "ui/export/report.h"

#include "app/command.h"
#include "app/qt/figure_options.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

class ReportCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&run_);
    options.add_output("--out", &out_, "A .pdf file").required();
  }

  Report run(Console& console) override {
    const Run run = load_run(run_, Reading::for_viewing);
    const auto application = offscreen_application();
    const int pages = write_report(out_, run, console.progress("Reporting"));
    return {.json = {{"out", out_.string()}, {"pages", pages}}};
  }

 private:
  std::filesystem::path run_;
  std::filesystem::path out_;
};

const bool kReportEnrolled =
    enrol<ReportCommand>("report", "Write a PDF with a run's methods, likelihood and main figures");

}  // namespace
}  // namespace patchscope
