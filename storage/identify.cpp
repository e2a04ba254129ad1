#include "storage/identify.h"

#include "parsers/formats.h"
#include "parsers/hp/header.h"
#include "parsers/input/decode.h"
#include "parsers/strings.h"

namespace heapscope {

StoredFile identify_file(const std::string& path) {
    if (path.ends_with(".toml")) return StoredFile::Configuration;
    try {
        Input input = decode(file_source(path));
        if (looks_like_baseline(input)) return StoredFile::Baseline;
        if (contains(input.peek(4096).substr(0, 4096), std::string(export_mark) + "\"\nSAMPLE_UNIT"))
            return StoredFile::ExportedProfile;
        return looks_like_profile(std::move(input)) ? StoredFile::Profile : StoredFile::Other;
    } catch (const Error&) {
        return StoredFile::Other;
    }
}

}  // namespace heapscope
