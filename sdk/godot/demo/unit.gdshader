// A unit has its owner's colour, and darkens as it loses health.
shader_type spatial;

varying float health;

void vertex() {
	health = INSTANCE_CUSTOM.r;
}

void fragment() {
	ALBEDO = COLOR.rgb * mix(0.25, 1.0, health);
	SPECULAR = 0.0;
}
