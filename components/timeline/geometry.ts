// In pixels. The labels, the plot and the cursor are separate layers that must line up.
export const LANE_HEIGHT = 24;
export const AXIS_HEIGHT = 24;
