/* Parquet, and Arrow's own files and streams. Each scan decodes on the thread that asks. */
#include "io/read/formats/arrow/plugin/source.hpp"

#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <cstring>
#include <fcntl.h>

namespace plugin {

namespace {

using File = std::shared_ptr<arrow::io::RandomAccessFile>;
using Batch = std::shared_ptr<arrow::RecordBatch>;

constexpr int64_t BATCH_ROWS = 1 << 18, BATCH_VALUES = 1 << 20, READ_SIZE = 1 << 20;

int64_t batch_rows(const arrow_choice &choice) {
    return std::clamp<int64_t>(BATCH_VALUES / static_cast<int64_t>(choice.field_count), 64,
                               BATCH_ROWS);
}

/* Takes the chosen leaves from batches that have only some of a file's fields. */
class FileScan : public Scan {
  public:
    arrow::Result<arrow::ArrayVector> next(std::string_view) override {
        while (!batch_ || done_ == batch_->num_rows()) {
            batch_.reset();
            done_ = 0;
            ARROW_ASSIGN_OR_RAISE(batch_, next_batch());
            if (!batch_)
                return arrow::ArrayVector{};
        }
        Batch part = batch_->Slice(done_, most_rows_);
        done_ += part->num_rows();
        arrow::ArrayVector arrays(paths_.size());
        for (size_t i = 0; i < arrays.size(); i++) {
            ARROW_ASSIGN_OR_RAISE(arrays[i], find_leaf(*part, paths_[i]));
        }
        return arrays;
    }

  protected:
    /* Leaves that are not read are taken out of their structs down to `pruned_depth`. */
    FileScan(const Source &source, const arrow_choice &choice, size_t pruned_depth)
        : choice_(choice), most_rows_(batch_rows(choice)) {
        for (size_t i = 0; i < choice.field_count; i++)
            paths_.push_back(source.leaves[choice.fields[i]].indices);
        std::vector<std::vector<int> *> sorted;
        for (auto &path : paths_)
            sorted.push_back(&path);
        std::sort(sorted.begin(), sorted.end(), [](auto *a, auto *b) { return *a < *b; });
        std::vector<int> earlier, renumbered;
        for (auto *path : sorted) {
            auto shared = static_cast<size_t>(
                std::mismatch(earlier.begin(), earlier.end(), path->begin(), path->end()).first -
                earlier.begin());
            if (!earlier.empty()) {
                renumbered.resize(shared + 1);
                renumbered[shared]++;
            }
            renumbered.resize(path->size());
            earlier = *path;
            std::copy_n(renumbered.begin(), std::min(pruned_depth, path->size()), path->begin());
        }
    }

    /* Null at the end. */
    virtual arrow::Result<Batch> next_batch() = 0;

    /* The number of the next group, or -1. */
    int next_group() {
        if (choice_.first >= choice_.end)
            return -1;
        return static_cast<int>(std::exchange(choice_.first, choice_.first + choice_.step));
    }

  private:
    arrow_choice choice_;
    int64_t most_rows_, done_ = 0;
    std::vector<std::vector<int>> paths_;
    Batch batch_;
};

/* ---- Parquet --------------------------------------------------------------------------------- */

class ParquetSource : public Source {
  public:
    arrow::Status open(File opened) {
        file_ = std::move(opened);
        ARROW_ASSIGN_OR_RAISE(whole_, make_reader(parquet::ArrowReaderProperties()));
        metadata_ = whole_->parquet_reader()->metadata();
        std::shared_ptr<arrow::Schema> schema;
        ARROW_RETURN_NOT_OK(whole_->GetSchema(&schema));
        groups = metadata_->num_row_groups();
        rows = metadata_->num_rows();
        return list_leaves(schema->fields()).Value(&leaves);
    }

    arrow::Result<std::unique_ptr<parquet::arrow::FileReader>>
    make_reader(parquet::ArrowReaderProperties wanted) const {
        /* A row group is read a piece at a time, however large it is. */
        parquet::ReaderProperties reading;
        reading.enable_buffered_stream();
        reading.set_buffer_size(READ_SIZE);
        reading.set_page_checksum_verification(true);
        wanted.set_pre_buffer(false);
        wanted.set_use_threads(false);
        wanted.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
        parquet::arrow::FileReaderBuilder builder;
        ARROW_RETURN_NOT_OK(builder.Open(file_, reading, metadata_));
        return builder.properties(wanted)->Build();
    }

    int column_of(const Leaf &leaf) const {
        const parquet::arrow::SchemaField *field =
            &whole_->manifest().schema_fields.at(leaf.indices[0]);
        for (size_t depth = 1; depth < leaf.indices.size(); depth++)
            field = &field->children.at(leaf.indices[depth]);
        return field->column_index;
    }

    int64_t rows_in(int group) const {
        return metadata_->RowGroup(group)->num_rows();
    }

    arrow::Result<std::unique_ptr<Scan>> start(const arrow_choice &choice) override;

  private:
    File file_;
    std::shared_ptr<parquet::FileMetaData> metadata_;
    std::unique_ptr<parquet::arrow::FileReader> whole_;
};

class ParquetScan : public FileScan {
  public:
    ParquetScan(const ParquetSource &source, const arrow_choice &choice)
        : FileScan(source, choice, SIZE_MAX), source_(source) {
    }

    arrow::Status open(const arrow_choice &choice) {
        parquet::ArrowReaderProperties wanted;
        wanted.set_batch_size(batch_rows(choice));
        for (size_t i = 0; i < choice.field_count; i++) {
            const Leaf &leaf = source_.leaves[choice.fields[i]];
            columns_.push_back(source_.column_of(leaf));
            /* Within a struct, a dictionary that changes between pages cannot be read so. */
            if (leaf.path.size() == 1 && arrow::is_base_binary_like(leaf.type->id()))
                wanted.set_read_dictionary(columns_.back(), true);
        }
        std::sort(columns_.begin(), columns_.end());
        columns_.erase(std::unique(columns_.begin(), columns_.end()), columns_.end());
        return source_.make_reader(wanted).Value(&reader_);
    }

  private:
    arrow::Result<Batch> next_batch() override {
        for (Batch batch;;) {
            if (group_)
                ARROW_RETURN_NOT_OK(group_->ReadNext(&batch));
            if (batch) {
                rows_left_ -= batch->num_rows();
                ARROW_RETURN_NOT_OK(batch->Validate());
                return batch;
            }
            if (rows_left_ != 0)
                return arrow::Status::Invalid("a row group lacks rows that the file promises");
            int index = next_group();
            if (index < 0)
                return batch;
            rows_left_ = source_.rows_in(index);
            ARROW_ASSIGN_OR_RAISE(group_, reader_->GetRecordBatchReader({index}, columns_));
        }
    }

    const ParquetSource &source_;
    std::vector<int> columns_;
    std::unique_ptr<parquet::arrow::FileReader> reader_;
    std::unique_ptr<arrow::RecordBatchReader> group_;
    int64_t rows_left_ = 0;
};

arrow::Result<std::unique_ptr<Scan>> ParquetSource::start(const arrow_choice &choice) {
    auto scan = std::make_unique<ParquetScan>(*this, choice);
    ARROW_RETURN_NOT_OK(scan->open(choice));
    return scan;
}

/* ---- Arrow IPC ------------------------------------------------------------------------------- */

class IpcScan : public FileScan {
  public:
    IpcScan(const Source &source, const arrow_choice &choice) : FileScan(source, choice, 1) {
        options_.use_threads = false;
        std::vector<int> &tops = options_.included_fields;
        for (size_t i = 0; i < choice.field_count; i++)
            tops.push_back(source.leaves[choice.fields[i]].indices[0]);
        std::sort(tops.begin(), tops.end());
        tops.erase(std::unique(tops.begin(), tops.end()), tops.end());
    }

    arrow::Status open(const File &file, bool is_stream) {
        if (!is_stream)
            return arrow::ipc::RecordBatchFileReader::Open(file, options_).Value(&batches_);
        if (next_group() < 0)
            return arrow::Status::OK();
        ARROW_RETURN_NOT_OK(file->Seek(0));
        return arrow::ipc::RecordBatchStreamReader::Open(file, options_).Value(&stream_);
    }

  private:
    arrow::Result<Batch> next_batch() override {
        Batch batch;
        if (stream_)
            ARROW_RETURN_NOT_OK(stream_->ReadNext(&batch));
        else if (int index = next_group(); index >= 0)
            ARROW_RETURN_NOT_OK(batches_->ReadRecordBatch(index).Value(&batch));
        if (batch) /* its offsets and codes are as the file has them */
            ARROW_RETURN_NOT_OK(batch->ValidateFull());
        return batch;
    }

    arrow::ipc::IpcReadOptions options_ = arrow::ipc::IpcReadOptions::Defaults();
    std::shared_ptr<arrow::ipc::RecordBatchFileReader> batches_;
    std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
};

class IpcSource : public Source {
  public:
    arrow::Status open(File opened, bool is_stream) {
        file_ = std::move(opened);
        is_stream_ = is_stream;
        if (is_stream) {
            ARROW_RETURN_NOT_OK(check_stream_end());
            ARROW_RETURN_NOT_OK(file_->Seek(0));
            ARROW_ASSIGN_OR_RAISE(auto reader, arrow::ipc::RecordBatchStreamReader::Open(file_));
            return list_leaves(reader->schema()->fields()).Value(&leaves);
        }
        ARROW_ASSIGN_OR_RAISE(auto reader, arrow::ipc::RecordBatchFileReader::Open(file_));
        groups = reader->num_record_batches();
        return list_leaves(reader->schema()->fields()).Value(&leaves);
    }

    arrow::Result<std::unique_ptr<Scan>> start(const arrow_choice &choice) override {
        auto scan = std::make_unique<IpcScan>(*this, choice);
        ARROW_RETURN_NOT_OK(scan->open(file_, is_stream_));
        return scan;
    }

  private:
    /* Arrow takes a stream that stops between two batches for a whole one. */
    arrow::Status check_stream_end() {
        static const uint8_t mark[] = {0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0};
        uint8_t last[sizeof mark] = {};
        ARROW_ASSIGN_OR_RAISE(int64_t size, file_->GetSize());
        ARROW_RETURN_NOT_OK(file_->ReadAt(std::max<int64_t>(size - 8, 0), 8, last).status());
        return std::memcmp(last, mark, sizeof mark) == 0
                   ? arrow::Status::OK()
                   : arrow::Status::Invalid("it is truncated, or its writer did not close it");
    }

    File file_;
    bool is_stream_ = false;
};

} // namespace

arrow::Result<std::unique_ptr<Source>> open_file(arrow_container container, int descriptor) {
    ARROW_ASSIGN_OR_RAISE(File file,
                          arrow::io::ReadableFile::Open(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)));
    if (container == CONTAINER_PARQUET) {
        auto source = std::make_unique<ParquetSource>();
        ARROW_RETURN_NOT_OK(source->open(file));
        return source;
    }
    auto source = std::make_unique<IpcSource>();
    ARROW_RETURN_NOT_OK(source->open(file, container == CONTAINER_IPC_STREAM));
    return source;
}

} // namespace plugin
