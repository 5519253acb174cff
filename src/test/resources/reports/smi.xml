<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<nvidia_smi_log>
  <driver_version>570.86.15</driver_version>
  <cuda_version>12.8</cuda_version>
  <attached_gpus>2</attached_gpus>
  <gpu id="00000000:3B:00.0">
    <product_name>NVIDIA A30</product_name>
    <display_attached>Yes</display_attached>
    <display_active>Disabled</display_active>
    <mig_devices>
      <mig_device>
        <fb_memory_usage><total>11968 MiB</total></fb_memory_usage>
      </mig_device>
    </mig_devices>
    <uuid>GPU-5a1e0c3d-77b2-4e10-9c41-0d6f2b8a0001</uuid>
    <multigpu_board>No</multigpu_board>
    <board_id>0x3b00</board_id>
    <fb_memory_usage><total>24576 MiB</total><used>13 MiB</used></fb_memory_usage>
    <bar1_memory_usage><total>32768 MiB</total></bar1_memory_usage>
    <ecc_mode><current_ecc>Enabled</current_ecc><pending_ecc>Disabled</pending_ecc></ecc_mode>
    <module_power_readings><current_power_limit>900.00 W</current_power_limit></module_power_readings>
    <gpu_power_readings><current_power_limit>165.00 W</current_power_limit></gpu_power_readings>
    <clocks><sm_clock>210 MHz</sm_clock></clocks>
    <max_clocks><sm_clock>1440 MHz</sm_clock><mem_clock>1215 MHz</mem_clock></max_clocks>
  </gpu>
  <gpu id="0000000F:01:00.0">
    <product_name>NVIDIA GB10</product_name>
    <fb_memory_usage><total>N/A</total></fb_memory_usage>
    <ecc_mode><current_ecc>N/A</current_ecc></ecc_mode>
  </gpu>
</nvidia_smi_log>
