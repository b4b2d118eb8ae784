from hipgen.doctor.adapters import check_software, find_adapters, no_device, parse_video_controllers


def software_message(adapters):
    return " ".join(finding.message for finding in check_software(adapters))


def test_a_virtual_adapter_alone(machine):
    machine.pci("1234").pci("8086", kind="0x060000")
    assert "virtual or software (QEMU VGA)" in software_message(find_adapters(machine.root))


def test_a_server_console_beside_an_accelerator(machine):
    adapters = find_adapters(machine.pci("1a03").pci("1002", kind="0x120000").root)
    assert software_message(adapters) == ""
    assert no_device("NVIDIA", adapters).remedy.endswith("hipgen build --backend rocm")


def test_software_without_an_adapter(machine):
    assert software_message(find_adapters(machine.root)) == ""
    machine.add({"usr/share/vulkan/icd.d/lvp_icd.x86_64.json": "{}"})
    assert "llvmpipe" in software_message(find_adapters(machine.root))
    machine.add({"sys/class/drm/card0/device/uevent": "DRIVER=simple-framebuffer\n"})
    assert "simple-framebuffer" in software_message(find_adapters(machine.root))


def test_windows_adapters():
    listing = (
        "PCI\\VEN_1002&DEV_15BF&SUBSYS_00000000&REV_C4\\4&1|AMD Radeon 780M Graphics\r\n"
        "ROOT\\BASICDISPLAY\\0000|Microsoft Basic Display Adapter\r\n"
    )
    assert parse_video_controllers(listing) == [
        ("AMD Radeon 780M Graphics", "amd"),
        ("Microsoft Basic Display Adapter", "virtual"),
    ]
