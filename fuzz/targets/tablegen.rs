//! TableGen, without `include`, which would open files.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    if !text.contains("include") {
        let records = gcn_codegen::tablegen::Loader::new().on_dump(|_| {}).load_str("input.td", text);
        let _ = records.map(|records| (records.to_string(), records.to_json())).map_err(|error| error.to_string());
    }
});
