// Colours scenery by the terrain and fog of the cell that it stands on.
shader_type spatial;

uniform sampler2D terrain : filter_nearest, repeat_disable;
uniform sampler2D fog : filter_linear, repeat_disable;

// In the order of TercioRts.Tile.
const vec3 TILES[7] = {
	vec3(0.38, 0.55, 0.30), vec3(0.41, 0.63, 0.69), vec3(0.19, 0.36, 0.58), vec3(0.16, 0.38, 0.20),
	vec3(0.45, 0.43, 0.41), vec3(0.59, 0.53, 0.38), vec3(0.36, 0.32, 0.27)
};

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX - NORMAL * 0.001, 1.0)).xz;
}

void fragment() {
	vec2 cell = place / vec2(textureSize(terrain, 0));
	float light = mix(0.3, 1.0, texture(fog, cell).r * 255.0 / 2.0);
	ALBEDO = TILES[int(texture(terrain, cell).r * 255.0 + 0.5)] * light;
	SPECULAR = 0.0;
}
