//! MIR text: what is read and verified must print as text that reads again.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (Ok(text), Some(cpu)) = (str::from_utf8(input), gcn_fuzz::options(input).cpu) else { return };
    let target = gcn::isa::Target::new(&cpu, "").unwrap();
    if let Ok(module) = gcn::mir::text::parse(text, Some(target))
        && module.functions.iter().all(|func| gcn::mir::verify(func, target).is_ok())
    {
        let printed = gcn::mir::text::print(&module, target);
        gcn::mir::text::parse(&printed, Some(target)).unwrap_or_else(|error| panic!("{error} in\n{printed}"));
    }
});
